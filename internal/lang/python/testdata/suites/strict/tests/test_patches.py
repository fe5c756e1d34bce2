import asyncio
import json
import logging
import os
from unittest import mock

import pytest

pytestmark = pytest.mark.asyncio


async def twice(function):
    async def call(value):
        function(value)

    await asyncio.gather(call(0), call(1))
    await asyncio.sleep(0)


async def test_monkeypatch(monkeypatch):
    assert "SHOP" not in os.environ and json.dumps(1) == "1"
    monkeypatch.setenv("SHOP", "open")
    monkeypatch.setattr("json.dumps", lambda _: "patched")
    await twice(json.dumps)
    assert os.environ["SHOP"] == "open"


async def test_patch_that_is_never_stopped():
    assert json.loads("1") == 1
    mock.patch("json.loads").start()
    await twice(json.loads)


async def test_only_a_module_holds_the_mock():
    with mock.patch("json.load"):
        await twice(lambda value: json.load(value))
        assert json.load.call_args_list == [mock.call(0), mock.call(1)]


async def test_only_the_environment_holds_the_state():
    await twice(lambda value: os.environ.update(LAST=str(value)))
    assert os.environ["LAST"] == "1"


async def test_async_mock():
    send = mock.AsyncMock()
    await asyncio.gather(send(1), send(2))
    assert send.await_count == 2


async def test_caplog(caplog):
    await twice(logging.getLogger("shop").warning)
    assert caplog.messages == ["0", "1"]


async def test_logs_that_nobody_reads():
    await twice(logging.getLogger("shop").warning)


async def test_capsys(capsys):
    await twice(print)
    assert sorted(capsys.readouterr().out.split()) == ["0", "1"]


async def test_tmp_path(tmp_path):
    assert not list(tmp_path.iterdir())
    await twice(lambda value: (tmp_path / str(value)).touch())


SEEN = pytest.StashKey()


@pytest.fixture(params=["config", "stash", "properties"])
def find(request):
    request.config.seen, request.node.stash[SEEN] = [], []
    return {
        "config": lambda: request.config.seen,
        "stash": lambda: request.node.stash[SEEN],
        "properties": lambda: request.node.user_properties,
    }[request.param]


async def test_only_pytest_holds_the_state(find, generated):
    await twice(lambda value: find().append(("seen", value)))
    assert find() == [("seen", 0), ("seen", 1)]
