"""Runs the tests of module unittest, for an interpreter that has no pytest."""

import importlib
import os
import re
import sys
import unittest
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..code import imports
from ..describe import outcomes
from ..schedule import runs
from . import cases

_TEST_FUNCTION = re.compile(rb"^(async +)?def +test", re.MULTILINE)


class _Result(unittest.TestResult):
    def addError(self, test: object, err: Any) -> None:
        if not runs.current.over:
            cases.fail(err[1])

    def addFailure(self, test: object, err: Any) -> None:
        self.addError(test, err)

    def addSubTest(self, test: object, subtest: object, err: Any) -> None:
        if err is not None:
            self.addError(test, err)

    def addSkip(self, test: Any, reason: str) -> None:
        if not hasattr(test, "test_case"):  # a subtest skips only itself
            self.skipped.append((test, reason or "it skips itself"))

    def addExpectedFailure(self, test: Any, err: object) -> None:
        self.addSkip(test, "it is expected to fail")

    def addUnexpectedSuccess(self, test: Any) -> None:
        self.addSkip(test, "it is expected to fail")


def _flattened(suite: Any) -> Iterator[unittest.TestCase]:
    for test in suite:
        yield from _flattened(test) if isinstance(test, unittest.TestSuite) else [test]


def _load(file: Path) -> dict[str, unittest.TestCase]:
    """Imports a file as a module of its package, if it is in one."""
    root = next(folder for folder in file.parents if not (folder / "__init__.py").exists())
    name = ".".join(file.relative_to(root).with_suffix("").parts)
    sys.path.insert(0, str(root))
    sys.modules.pop(name, None)  # another folder may have a file of the same name
    tests = _flattened(unittest.TestLoader().loadTestsFromModule(importlib.import_module(name)))
    return {f"{type(test).__name__}::{test._testMethodName}": test for test in tests}


def _files(folder: str) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not _is_foreign(Path(parent, name)))
        paths = (Path(parent, name) for name in sorted(names))
        yield from (path for path in paths if path.match("test*.py") or path.match("*_test.py"))


def _is_foreign(folder: Path) -> bool:
    return folder.name.startswith(".") or (folder / "pyvenv.cfg").exists()


def _list_file(file: Path, prefix: str) -> list[cases.Listed]:
    try:
        names = _load(file)
    except unittest.SkipTest as reason:
        return [cases.Listed(str(file), skipped=str(reason) or "it skips itself")]
    except (Exception, SystemExit) as error:
        return [cases.Listed(str(file), error=outcomes.explain(error, str(file)))]
    if not names and _TEST_FUNCTION.search(file.read_bytes()):
        needs = f"{file.name}: its tests need pytest, which {sys.executable} does not have"
        return [cases.Listed(str(file), error=needs + "; see --python")]
    return [cases.Listed(str(file), name) for name in names if cases.selects(prefix, name)]


class Framework:
    def list_tests(self, prefix: str) -> list[cases.Listed]:
        path = imports.finder.file
        files = _files(path) if os.path.isdir(path) else [Path(path)]
        return [test for file in files for test in _list_file(file, prefix)]

    def run(self, case: cases.Case) -> None:
        try:
            tests = _load(Path(imports.finder.file))
        except unittest.SkipTest as reason:
            raise cases.Skipped(str(reason) or "it skips itself") from None
        test, result = tests[cases.the_one(case, list(tests))], _Result()
        runs.current.pinned.append(test)
        unittest.TestSuite([test]).run(result)
        if result.skipped and runs.current.failure is None:
            raise cases.Skipped(result.skipped[0][1])
