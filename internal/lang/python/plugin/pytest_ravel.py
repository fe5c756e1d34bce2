"""With `pytest --ravel`, each test's result is the verdict of `ravel check`.

pytest collects and selects the tests as usual. Those that ravel skips, and those whose verdict
`--accept` lets pass, are run once by pytest itself.
"""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from collections import Counter
from dataclasses import dataclass
from typing import Any
from xml.etree import ElementTree

import pytest

_BATCH = 100  # tests for one call of ravel, which checks them on all cores
_PASSING = "proved", "timed"
_PROPERTY = "ravel"  # of a test's reports; its value is the verdict


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("ravel")
    group.addoption("--ravel", action="store_true", help="check each test under every schedule")
    group.addoption(
        "--ravel-args",
        default="",
        metavar="FLAGS",
        help="more flags for ravel check, as in --ravel-args='--timeout 30s --accept refused'",
    )


def pytest_configure(config: pytest.Config) -> None:
    mark = "ravel(skip, allow_leak, timeout, order, timers): how ravel checks this test"
    config.addinivalue_line("markers", mark)
    is_run_by_ravel = "_ravel" in sys.modules
    if config.getoption("ravel") and not is_run_by_ravel:
        config.pluginmanager.register(_Checker(config), "ravel-checker")


@dataclass
class _Result:
    verdict: str
    failure: str = ""  # the words with which the test fails, if it does
    seconds: float = 0


def _name_of(item: pytest.Item) -> str:
    return str(item.nodeid).partition("::")[2]


def _find_ravel() -> str:
    """The binary was installed with this module, perhaps in a folder that is not on PATH."""
    schemes = sysconfig.get_default_scheme(), sysconfig.get_preferred_scheme("user")
    folders = [*(sysconfig.get_path("scripts", scheme) for scheme in schemes), *os.get_exec_path()]
    found = shutil.which("ravel", path=os.pathsep.join(folders))
    if found is None:
        raise pytest.UsageError("--ravel cannot find the program ravel; install its wheel again")
    return found


def _options_of(config: pytest.Config) -> str:
    """Returns the options that pytest was given, for the pytest that ravel runs."""
    words = [os.fspath(word) for word in config.invocation_params.args]
    options = shlex.join(
        word
        for index, word in enumerate(words)
        if word not in ("--", "--pdb", "--trace") and not _names_tests(config, words, index)
    )
    return f"{os.environ.get('PYTEST_ADDOPTS', '')} {options}"


def _names_tests(config: pytest.Config, words: list[str], index: int) -> bool:
    """Tells a path of tests from an option's value that is the same word: `--cov app app`."""
    paths, word = config.option.file_or_dir, words[index]
    if words.count(word) <= paths.count(word) or word not in paths:
        return word in paths
    marked = [*words[:index], "\0", *words[index + 1 :]]
    try:
        return "\0" in config._parser.parse_known_args(marked).file_or_dir
    except (pytest.UsageError, ValueError):  # an option has refused it as its value
        return False


class _Checker:
    def __init__(self, config: pytest.Config) -> None:
        self.config, self.ravel = config, _find_ravel()
        self.results: dict[str, _Result] = {}  # by node id
        self.counts: Counter[str] = Counter()
        try:
            self.flags = shlex.split(config.getoption("ravel_args"))
        except ValueError as error:
            raise pytest.UsageError(f"--ravel-args: {error}") from None

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_protocol(
        self, item: pytest.Item, nextitem: pytest.Item | None
    ) -> bool | None:
        if item.path.suffix != ".py":
            return None
        if item.nodeid not in self.results:
            self._check(self._batch_from(item))
        result = self.results[item.nodeid]
        item.user_properties.append((_PROPERTY, result.verdict))
        if not result.failure and result.verdict not in _PASSING:
            return None
        _report(item, nextitem, result)
        return True

    def _batch_from(self, item: pytest.Item) -> list[pytest.Item]:
        """Returns a test and the next ones of its file, unless those may not be run here."""
        if hasattr(self.config, "workerinput"):  # of pytest-xdist
            return [item]
        size = (os.cpu_count() or 1) if self.config.getoption("maxfail") else _BATCH
        later = item.session.items[item.session.items.index(item) :]
        return [other for other in later[:size] if other.path == item.path]

    def _check(self, items: list[pytest.Item]) -> None:
        names = [_name_of(item) for item in items]
        file = os.path.relpath(items[0].path, self.config.invocation_params.dir)
        # The colons say that the file is one of tests, and the dot that it is no flag.
        program = ("./" if file.startswith("-") else "") + file + "::"
        if len(names) == 1:
            program += names[0]
        found = self._run(program, "--run=^(" + "|".join(map(re.escape, names)) + ")$")
        unlisted = _Result("not run", "ravel has not found this test by its name")
        for item, name in zip(items, names, strict=True):
            self.results[item.nodeid] = found.get(name) or found.get("") or unlisted

    def _run(self, program: str, selection: str) -> dict[str, _Result]:
        """Returns results by the names of tests. One for the whole file has the name ""."""
        with tempfile.TemporaryDirectory() as folder:
            junit = os.path.join(folder, "junit.xml")
            command = [self.ravel, "check", program, f"--python={sys.executable}", *self.flags]
            ended = subprocess.run(
                [*command, selection, "--json", "-o", junit],
                cwd=self.config.invocation_params.dir,
                env=os.environ | {"PYTEST_ADDOPTS": _options_of(self.config)},
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                check=False,
            )
            if not os.path.exists(junit):
                return {"": _Result("not run", ended.stderr.strip() or "ravel has crashed")}
            cases = ElementTree.parse(junit).iter("testcase")
        suite = json.loads(ended.stdout)
        return {
            checked["program"].partition("::")[2]: _read(checked, case, suite["failing"])
            for checked, case in zip(suite["results"], cases, strict=True)
        }

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if report.when == "setup":
            self.counts.update(str(v) for name, v in report.user_properties if name == _PROPERTY)

    @pytest.hookimpl(tryfirst=True)
    def pytest_report_teststatus(self, report: Any) -> tuple[str, str, str] | None:
        verdict = dict(getattr(report, "user_properties", ())).get(_PROPERTY)
        if verdict in _PASSING and report.when == "call" and report.passed:
            return "passed", ".", verdict.upper()
        return None

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        counts = ", ".join(f"{count} {verdict}" for verdict, count in self.counts.most_common())
        terminalreporter.write_line(f"ravel: {counts or 'no test was checked'}")


def _read(checked: dict[str, Any], case: ElementTree.Element, failing: list[str]) -> _Result:
    result = _Result(checked["verdict"], seconds=float(case.get("time", 0)))
    if checked["program"] in failing:
        message = checked["failure"]["message"] if checked["failure"] else result.verdict
        result.failure = message.partition("\n")[0] + "\n\n" + "".join(case.itertext()).strip()
    return result


def _report(item: pytest.Item, nextitem: pytest.Item | None, result: _Result) -> None:
    """Reports the three phases of a test, in place of running them."""

    def call() -> None:
        if result.failure:
            pytest.fail(result.failure, pytrace=False)

    def teardown() -> None:
        """Ends the fixtures that an earlier test, which pytest ran, has left for this one."""
        item.session._setupstate.teardown_exact(nextitem)

    phases = [
        pytest.CallInfo.from_call(lambda: None, "setup"),
        pytest.CallInfo.from_call(call, "call"),
        pytest.CallInfo.from_call(teardown, "teardown"),
    ]
    phases[1].duration = result.seconds
    item.ihook.pytest_runtest_logstart(nodeid=item.nodeid, location=item.location)
    for phase in phases:
        report = pytest.TestReport.from_item_and_call(item, phase)
        item.ihook.pytest_runtest_logreport(report=report)
    item.ihook.pytest_runtest_logfinish(nodeid=item.nodeid, location=item.location)
