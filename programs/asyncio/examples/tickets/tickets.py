"""A service that sells the seats of a show."""

from fastapi import FastAPI, HTTPException


def create_app(store, mailer):
    app = FastAPI()

    @app.post("/seats/{seat}")
    async def buy(seat: int, buyer: str):
        if not await store.is_customer(buyer):
            await store.add_customer(buyer)
        if await store.owner(seat):
            raise HTTPException(409, "sold")
        await store.assign(seat, buyer)
        await mailer.send(buyer, f"Seat {seat} is yours")

    return app
