"""Runs a test through the user's own pytest, as a plugin of it."""

import contextlib
import functools
import sys
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import Any

from ..code import imports, sources
from ..loop import unretrieved
from ..schedule import runs
from ..state import kinds
from ..stdlib import output
from . import cases, marks, pytest_listing, pytest_session
from . import pytest_internals as internals
from .pytest_internals import pytest
from .pytest_listing import cause_of, name_of
from .pytest_session import around, first

# These are left out of states. They lead to all of pytest, and _Held has what a test can change.
_OF_PYTEST = [pytest.Config, pytest.Item, pytest.Collector, pytest.FixtureRequest]
_OF_PYTEST += internals.FixtureDef, pytest.TestReport, pytest.TempPathFactory
_OF_PYTEST += pytest.PytestPluginManager, getattr(pytest, "Subtests", None)


class _Held:
    """What only pytest holds of a test. It is part of the state."""

    def __init__(self) -> None:
        self.item: Any = None
        self.owners: list[tuple[Any, int]] = []  # each with how many attributes pytest gave it
        self.fixtures: list[tuple[Any, Any]] = []  # each definition, with its request

    def parts(self) -> list[Any]:
        item = self.item
        if item is None:
            return []
        found = [getattr(item, "instance", None), item.user_properties]
        for owner, count in self.owners:
            found.append(list(vars(owner).items())[count:])
        for definition, _ in self.fixtures:
            if definition.func.__module__ != "pytest_asyncio.plugin":
                result = definition.cached_result
                found += definition.argname, result and result[0]
                found += _own(internals.finalizers_of_fixture(definition))
        return found + _own(internals.finalizers_of_nodes(item.session))

    def stashed(self, key: object) -> list[Any]:
        """Only a key that the program holds leads to its values, so pytest's own are left out."""
        owners = [self.item.config, *self.item.listchain()] if self.item else []
        return [[owner.stash[key]] if key in owner.stash else None for owner in owners]


def _own(finalizers: list[Any]) -> list[Any]:
    """Leaves out those with which pytest only ends one fixture before another."""
    return [
        function
        for function in finalizers
        if type(function) is not functools.partial or "request" not in function.keywords
    ]


class _Runner:
    """The plugin that narrows a session to one test, and sees how that ends."""

    def __init__(self) -> None:
        path = Path(imports.finder.file)
        self.paths = {path, *path.parents}
        self.held = _Held()

    def begin(self, case: cases.Case) -> None:
        self.case, self.skipped = case, ""
        self.is_calling = False  # the test; a report is then of a subtest, which skips only itself
        self.words = case.name.partition("[")[0].split("::")

    @first
    def pytest_ignore_collect(self, collection_path: Path) -> bool | None:
        return None if collection_path in self.paths else True

    @first
    def pytest_pycollect_makeitem(self, collector: Any, name: str) -> list[Any] | None:
        depth = collector.nodeid.count("::")
        return [] if depth < len(self.words) and name != self.words[depth] else None

    @first
    def pytest_make_collect_report(self, collector: Any) -> Any:
        """Unlike pytest's own, this lets an error through."""
        found = list(collector.collect()) if collector.path in self.paths else []
        return pytest.CollectReport(collector.nodeid, "passed", None, found)

    @around
    def pytest_fixture_setup(self, fixturedef: Any, request: Any) -> Iterator[None]:
        self.held.fixtures.append((fixturedef, request))
        if fixturedef.argname == "caplog":
            sources.words.add("caplog")
        yield

    @first
    def pytest_runtest_protocol(self, item: Any) -> bool:
        internals.run_item(item)
        return True

    @around
    def pytest_runtest_call(self) -> Iterator[None]:
        self.is_calling = True
        yield
        self.is_calling = False

    @around
    def pytest_runtest_makereport(self, call: Any) -> Generator[None, Any, None]:
        if runs.current.over:
            raise runs.Abandon
        report = (yield).get_result()
        error = call.excinfo and call.excinfo.value
        if report.skipped or _is_giving_up(error):
            self.skipped = self.skipped or ("" if self.is_calling else _reason(error))
        elif isinstance(error, pytest.FixtureLookupError):
            self.case.refuse(error.msg or f"pytest has no fixture named {error.argname}")
        elif report.failed and error is not None:
            cases.fail(error)

    def end_fixtures(self) -> None:
        """Lets the fixtures of a run that was left undo what they have done, as far as they can."""
        for definition, request in reversed(self.held.fixtures):
            if definition.cached_result is not None:
                with contextlib.suppress(BaseException):
                    definition.finish(request)


def _add_error(stock: Any, test: object, raised: Any) -> None:
    """pytest would tell of the failure of a TestCase only after its tearDown."""
    if not (_is_giving_up(raised[1]) or isinstance(raised[1], runs.Abandon)):
        cases.fail(raised[1])
    stock(test, raised)


def _is_giving_up(error: BaseException | None) -> bool:
    return isinstance(error, pytest.skip.Exception | pytest.xfail.Exception)


def _reason(error: BaseException | None) -> str:
    if isinstance(error, pytest.xfail.Exception):
        return "it is expected to fail"
    return str(getattr(error, "msg", error) or "it skips itself")


def _read_marks(item: Any, case: cases.Case) -> None:
    try:
        flags = marks.flags_of(item)
    except marks.BadMarkError as error:
        case.refuse(str(error))
    if flags.skip:
        raise cases.Skipped(flags.skip)
    case.options = {"order": flags.order, "timers": flags.timers}
    runs.current.allowed_leaks = flags.allow_leak
    backend = getattr(item, "callspec", None) and item.callspec.params.get("anyio_backend")
    if (backend[0] if isinstance(backend, tuple) else backend) == "trio":
        raise cases.Skipped("it runs on Trio")
    case.is_function = isinstance(item, pytest.Function)
    if case.is_function and getattr(item.obj, "is_hypothesis_test", False):
        raise cases.Skipped("Hypothesis chooses its inputs")
    is_expected_to_fail = internals.is_expected_to_fail(item)
    if is_expected_to_fail and not case.is_alone:
        raise cases.Skipped("it is marked xfail; name it alone to check it")
    item.config.option.runxfail = is_expected_to_fail


class Framework:
    def __init__(self) -> None:
        self.runner = _Runner()
        self.sessions: pytest_session.Sessions | None = None
        kinds.BY_BASE[_Held] = _Held.parts
        for cls in _OF_PYTEST:
            kinds.BY_BASE[cls] = lambda _: ("of pytest",)
        kinds.BY_BASE[pytest.StashKey] = lambda key: self.runner.held.stashed(key)
        kinds.BY_BASE[internals.CaptureIO] = lambda stream: (stream.getvalue(),)
        kinds.BY_BASE[internals.LogCaptureHandler] = self._logged
        for cls in internals.CaptureIO, internals.EncodedFile:  # of capsys and of capfd
            output.show_writes_to(cls)
        for name in "text", "records":  # the other ways to read it use the second
            unretrieved.excuse_when_read(pytest.LogCaptureFixture, name)
        output.repeaters.add(internals.PASS_ON_CAPTURED)
        output.input_error = "pytest: reading from stdin while output is captured!"

    def _logged(self, handler: Any) -> tuple[Any, ...]:
        """Records that no test can read must not keep states apart."""
        is_read = any(fixture.argname == "caplog" for fixture, _ in self.runner.held.fixtures)
        is_read = is_read or "getfixturevalue" in sources.words
        return (handler.level, handler.filters, handler.records) if is_read else ()

    def list_tests(self, prefix: str) -> list[cases.Listed]:
        return pytest_listing.list_tests(prefix)

    def run(self, case: cases.Case) -> None:
        if self.sessions is None:
            self.sessions = pytest_session.Sessions(self.runner)
            imports.forget()  # the conftest.py files that pytest was configured with
        runner = self.runner
        runner.begin(case)
        shared = self.sessions.config, self.sessions.session
        runner.held.owners = [(owner, len(vars(owner))) for owner in shared]
        try:
            with self.sessions.fresh() as session:
                self._run_item(self._collect(session, case))
        except pytest.skip.Exception as error:
            raise cases.Skipped(_reason(error)) from None
        except (pytest.Collector.CollectError, internals.ConftestImportFailure) as error:
            raise cause_of(error) from None
        finally:
            runner.held = _Held()
            for name in "last_type", "last_value", "last_traceback", "last_exc":
                vars(sys).pop(name, None)
        if runner.skipped and runs.current.failure is None:
            raise cases.Skipped(runner.skipped)

    def _collect(self, session: Any, case: cases.Case) -> Any:
        items = {name_of(item): item for item in session.perform_collect([imports.finder.file])}
        item = items[cases.the_one(case, list(items))]
        _read_marks(item, case)
        return item

    def _run_item(self, item: Any) -> None:
        if hasattr(item, "addError"):
            item.addError = item.addFailure = functools.partial(_add_error, item.addError)
        if anyio := sys.modules.get("anyio._backends._asyncio"):
            with contextlib.suppress(AttributeError):  # one task runs the test and its fixtures
                anyio.TestRunner._run_tests_and_fixtures.__name__ = item.originalname
        held = self.runner.held
        held.item = item
        held.owners.append((item, len(vars(item))))
        runs.current.pinned.append(held)
        try:
            item.ihook.pytest_runtest_protocol(item=item, nextitem=None)
        finally:
            self.runner.end_fixtures()
