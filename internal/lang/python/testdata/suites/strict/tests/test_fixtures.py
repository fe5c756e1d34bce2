import asyncio

import pytest
import pytest_asyncio

pytestmark = pytest.mark.asyncio
calls = []


@pytest.fixture(scope="module")
def of_module():
    return []


@pytest.fixture
def order():
    seen = []
    yield seen
    assert seen == [0, 1]


async def note(where, value):
    where.append(value)


async def test_each_scope_is_fresh(visits, of_module, size):
    for each in visits, of_module, calls:
        assert each == []
        await asyncio.gather(*(note(each, i) for i in range(size)))


async def test_lost_update(counter):
    await asyncio.gather(counter.add(), counter.add())
    assert counter.n == 2


@pytest.mark.parametrize("tasks", [1, 3], ids=["a::b", "three"])
async def test_locked(counter, tasks):
    await asyncio.gather(*(counter.add_locked() for _ in range(tasks)))
    assert counter.n == tasks


async def test_teardown_fails(order):
    await asyncio.gather(note(order, 0), note(order, 1))


@pytest.fixture
def hidden():
    """Once the tasks are done, only this generator holds the list."""
    seen = []
    yield [note(seen, 0), note(seen, 1)]
    assert seen == [0, 1]


async def test_only_a_fixture_holds_the_state(hidden):
    await asyncio.gather(hidden.pop(0), hidden.pop(0))
    await asyncio.sleep(0)


@pytest_asyncio.fixture
async def hangs_at_end():
    yield
    await asyncio.Event().wait()


async def test_failure_before_a_hang(hangs_at_end):
    assert {"a": 1} == {"a": 2}


async def test_hang_in_teardown(hangs_at_end):
    pass


async def test_no_such_fixture(missing):
    pass


class TestClass:
    @pytest.fixture(autouse=True)
    def prepare(self):
        self.log = []

    async def test_method(self):
        await asyncio.gather(note(self.log, 0), note(self.log, 1))
        assert sorted(self.log) == [0, 1]

    async def test_raises(self):
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(asyncio.sleep(1), 2)
