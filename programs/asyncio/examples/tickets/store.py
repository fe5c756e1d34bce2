"""Stands for a database: each call is atomic, and other requests run while it is on its way."""

import asyncio


class Store:
    def __init__(self):
        self.customers = []
        self.owners = {}

    async def is_customer(self, name):
        await asyncio.sleep(0)
        return name in self.customers

    async def add_customer(self, name):
        await asyncio.sleep(0)
        self.customers.append(name)

    async def owner(self, seat):
        await asyncio.sleep(0)
        return self.owners.get(seat)

    async def assign(self, seat, name):
        await asyncio.sleep(0)
        self.owners[seat] = name

    async def assign_if_free(self, seat, name):
        await asyncio.sleep(0)
        if seat in self.owners:
            return False
        self.owners[seat] = name
        return True
