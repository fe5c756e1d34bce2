import asyncio

import pytest
import pytest_asyncio
from counter import Counter

pytest_plugins = ["shared_fixtures"]


def pytest_addoption(parser):
    parser.addoption("--size", type=int)


def pytest_configure(config):
    config.addinivalue_line("markers", "slow: takes long")


def pytest_collection_modifyitems(items):
    for item in items:
        if item.get_closest_marker("slow"):
            item.add_marker(pytest.mark.skip(reason="too slow"))


def pytest_generate_tests(metafunc):
    if "generated" in metafunc.fixturenames:
        metafunc.parametrize("generated", [1])


@pytest.fixture
def size(request):
    return request.config.getoption("size")


@pytest_asyncio.fixture
async def counter():
    await asyncio.sleep(0)
    yield Counter()
    await asyncio.sleep(0)
