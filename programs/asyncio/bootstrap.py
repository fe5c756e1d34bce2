"""Loads the driver from the first line of input, so that it needs no files."""

import sys

# With -c the current folder comes first, and a json.py there would be imported.
sys.path[:] = [folder for folder in sys.path if folder]


def main() -> None:
    import importlib
    import importlib.machinery
    import json
    import types
    import typing

    sources = json.loads(sys.stdin.buffer.readline())
    if not (3, 11) <= sys.version_info[:2] <= (3, 15) or sys.implementation.name != "cpython":
        found = " ".join([sys.executable, "is", sys.implementation.name, sys.version.split()[0]])
        print(json.dumps({"error": found + ", and ravel needs CPython 3.11 to 3.15; see --python"}))
        return

    class Importer:
        def find_spec(self, name: str, *_: object) -> "importlib.machinery.ModuleSpec | None":
            if name.partition(".")[0] != "_ravel":
                return None
            loader: typing.Any = self
            return importlib.machinery.ModuleSpec(name, loader, is_package=name == "_ravel")

        def create_module(self, _: object) -> None:
            return None

        def exec_module(self, module: types.ModuleType) -> None:
            name = module.__name__.partition(".")[2] or "__init__"
            exec(compile(sources[name], "<ravel>/" + name + ".py", "exec"), vars(module))

    sys.meta_path.insert(0, Importer())
    importlib.import_module("_ravel.server").serve()


main()
