import asyncio

import pytest


async def buy(client, seat, buyer):
    response = await client.post(f"/seats/{seat}", params={"buyer": buyer})
    return response.status_code


@pytest.mark.parametrize("buyer", ["ann", "bob"])
async def test_buy(client, store, mailer, buyer):
    assert await buy(client, 7, buyer) == 200
    assert store.owners == {7: buyer}
    mailer.send.assert_awaited_once_with(buyer, "Seat 7 is yours")


async def test_one_seat(client, store):
    codes = await asyncio.gather(buy(client, 7, "ann"), buy(client, 7, "bob"))
    assert sorted(codes) == [200, 409]
