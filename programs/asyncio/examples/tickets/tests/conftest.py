from unittest.mock import AsyncMock

import httpx
import pytest
from store import Store
from tickets import create_app


@pytest.fixture
async def store():
    store = Store()
    await store.add_customer("ann")
    return store


@pytest.fixture
def mailer():
    return AsyncMock()


@pytest.fixture
async def client(store, mailer):
    transport = httpx.ASGITransport(create_app(store, mailer))
    async with httpx.AsyncClient(transport=transport, base_url="http://test") as client:
        yield client
