"""Loads the driver from the first line of input, so that it needs no files.

An argument names the folder in which ravel keeps the compiled driver, which halves the time to
start. What is compiled here is left in this process's own folder, for ravel to take.
"""

import sys

# With -c the current folder comes first, and a json.py there would be imported.
sys.path[:] = [folder for folder in sys.path if folder]


def compiled(line: bytes, folder: str) -> "dict[str, object]":
    """Returns the code of each module in the line, by name."""
    import contextlib
    import hashlib
    import json
    import marshal
    import os

    path = os.path.join(folder, sys.implementation.cache_tag)
    key = hashlib.sha256(line + sys.version.encode()).digest()
    codes: dict[str, object]
    if folder:
        with contextlib.suppress(OSError, EOFError, ValueError), open(path, "rb") as file:
            if file.read(len(key)) == key:
                codes = marshal.loads(file.read())
                return codes
    sources = json.loads(line)
    codes = {name: compile(sources[name], "<ravel>/" + name + ".py", "exec") for name in sources}
    made = os.path.join(os.path.dirname(os.environ["TMPDIR"]), "compiled")
    with contextlib.suppress(OSError):
        os.mkdir(made)
        with open(os.path.join(made, "draft"), "wb") as output:
            output.write(key + marshal.dumps(codes))
        os.rename(output.name, os.path.join(made, os.path.basename(path)))
    return codes


def main() -> None:
    import importlib
    import importlib.machinery
    import json
    import types
    import typing

    line = sys.stdin.buffer.readline()
    if not (3, 11) <= sys.version_info[:2] <= (3, 15) or sys.implementation.name != "cpython":
        found = " ".join([sys.executable, "is", sys.implementation.name, sys.version.split()[0]])
        print(json.dumps({"error": found + ", and ravel needs CPython 3.11 to 3.15; see --python"}))
        return
    if sys.platform == "win32":
        print(json.dumps({"error": "ravel cannot keep a run's files private on Windows; use WSL"}))
        return
    codes: typing.Any = compiled(line, "".join(sys.argv[1:]))

    def file(module: str) -> str:
        return module.replace("_ravel", "guest", 1).replace(".", "/")

    class Importer:
        def find_spec(self, name: str, *_: object) -> "importlib.machinery.ModuleSpec | None":
            if name.partition(".")[0] != "_ravel":
                return None
            loader: typing.Any = self
            return importlib.machinery.ModuleSpec(name, loader, is_package=file(name) not in codes)

        def create_module(self, _: object) -> None:
            return None

        def exec_module(self, module: types.ModuleType) -> None:
            name = file(module.__name__)
            exec(codes.get(name) or codes[name + "/__init__"], vars(module))

    sys.meta_path.insert(0, Importer())
    importlib.import_module("_ravel.files.replacing").install()
    importlib.import_module("_ravel.server").serve()


main()
