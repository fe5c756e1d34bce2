import asyncio
import unittest


class TestAccount(unittest.IsolatedAsyncioTestCase):
    async def deposit(self, amount, queries):
        for _ in range(queries):
            await asyncio.sleep(0)  # waits for a database
        seen = self.balance
        await asyncio.sleep(0)
        self.balance = seen + amount

    async def test_deposits(self):
        self.balance = 0
        await asyncio.gather(self.deposit(1, queries=0), self.deposit(10, queries=1))
        self.assertEqual(self.balance, 11)
