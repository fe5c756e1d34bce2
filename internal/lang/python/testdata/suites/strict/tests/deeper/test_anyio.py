import anyio
import pytest
from counter import Counter

pytestmark = pytest.mark.anyio


@pytest.fixture
async def box():
    yield Counter()
    await anyio.sleep(0)


@pytest.mark.parametrize("method", ["add", "add_locked"])
async def test_group(box, size, method):
    async with anyio.create_task_group() as group:
        for _ in range(size):
            group.start_soon(getattr(box, method))
    assert box.n == 3
