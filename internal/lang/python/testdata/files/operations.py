"""Random file operations from random tasks, in the folder that FILES names.

Under ravel, main returns a seed, the order in which its tasks ran, and what each operation gave.
`operations.py build` fills the folder. `operations.py compare` reads such results from its input,
repeats each on the real file system, and prints those that differ. With FILES_USER set, root
builds the folder and that user makes the operations.
"""

import ast
import asyncio
import glob
import io
import mmap
import os
import pathlib
import random
import shutil
import stat
import sys

TOP = os.environ["FILES"]
USER = int(os.environ.get("FILES_USER", -1))
TASKS, OPERATIONS = 3, 12
NAMES = """a b n m d d/a d/n d/e d/e/a d/e/n n/a n/e n/n m/a empty empty/n twin to_a to_d to_d/a to_d/n
    dangling loop absolute absolute/a locked locked/a locked/n fixed theirs theirs/a theirs/n sticky/a
    sticky/n d/ n/ a/ to_d/ d/../a to_d/../b d/e/../n d/.""".split()


def build():
    if os.path.exists(TOP):
        os.system('chmod -R u+rwx "$FILES"; rm -rf "$FILES"')
    for folder in "d/e empty locked theirs sticky".split():
        os.makedirs(f"{TOP}/{folder}")
    os.chdir(TOP)
    for file in "a b d/a d/e/a locked/a fixed theirs/a sticky/a".split():
        pathlib.Path(file).write_text(f"content of {file}")
        os.utime(file, (1000, 1000))
    os.link("b", "twin")
    for link, target in dict(
        to_a="a", to_d="d", dangling="n", loop="loop", absolute=f"{TOP}/d/e"
    ).items():
        os.symlink(target, link)
    for path in [pathlib.Path(), *pathlib.Path().rglob("*")]:
        if not str(path).startswith(("theirs", "sticky")):
            os.lchown(path, USER, USER)
    for path, mode in dict(locked=0o555, fixed=0o444, sticky=0o1777).items():
        os.chmod(path, mode)


def described(status):
    is_folder = stat.S_ISDIR(status.st_mode)
    counts = () if is_folder else (status.st_size, status.st_nlink)
    return oct(status.st_mode), status.st_uid, status.st_mtime < 10**6 and status.st_mtime, counts


def write(opener, path, mode):
    with opener(path, mode) as file:
        return file.write(os.fsencode(mode)), os.fspath(file.name)


def through_map(path):
    with open(path, "r+b") as file, mmap.mmap(file.fileno(), 0) as mapped:
        mapped[:1] = b"M"


def entries(path):
    return sorted((e.path, e.is_dir(), e.is_file(), e.is_symlink()) for e in os.scandir(path))


def everything():
    found = []
    for folder, folders, files in os.walk(TOP):
        for path in (f"{folder}/{name}" for name in folders + files):
            content = os.path.isfile(path) and attempt(pathlib.Path(path).read_bytes)
            found.append((path, attempt(lambda: described(os.lstat(path))), content))
    return sorted(found)


def operation(draw, held):
    """Returns its name, and a function that makes it. Descriptors stay open in held."""
    p, q = (draw.choice(["", "", "./", TOP + "/"]) + draw.choice(NAMES) for _ in range(2))
    mode, number = draw.choice([0o700, 0o755, 0o555, 0o600, 0o444]), draw.randrange(99)
    how = draw.choice(["wb", "ab", "xb", "r+b"])

    def descriptor():
        return held[number % len(held)] if held else os.open(p, os.O_RDONLY)

    name, function = draw.choice(list({
        "read": lambda: pathlib.Path(p).read_bytes(),
        "write": lambda: write(open, p, how),
        "write bytes": lambda: write(open, os.fsencode(p), how),
        "FileIO": lambda: write(io.FileIO, p, how),
        "mmap": lambda: through_map(p),
        "touch": lambda: pathlib.Path(p).touch(),
        "truncate": lambda: os.truncate(p, number),
        "remove": lambda: os.remove(p),
        "mkdir": lambda: os.mkdir(p),
        "makedirs": lambda: os.makedirs(p, exist_ok=True),
        "rmdir": lambda: os.rmdir(p),
        "rename": lambda: os.rename(p, q),
        "replace": lambda: os.replace(p, draw.choice("nm")),
        "link": lambda: os.link(p, q),
        "symlink": lambda: os.symlink(p, q),
        "readlink": lambda: os.readlink(p),
        "realpath": lambda: os.path.realpath(p),
        "chmod": lambda: os.chmod(p, mode),
        "utime": lambda: os.path.exists(p) and os.utime(p, (number + 1, number + 1)),
        "stat": lambda: described(os.stat(p)),
        "lstat": lambda: described(os.lstat(p)),
        "access": lambda: os.access(p, os.W_OK),
        "samefile": lambda: os.path.samefile(p, q),
        "listdir": lambda: sorted(os.listdir(p)),
        "scandir": lambda: entries(p),
        "glob": lambda: sorted(glob.glob(TOP + "/*/*")),  # pathlib's stops at an error, in any order
        "chdir": lambda: (os.chdir(p if number % 2 else TOP), os.getcwd()),
        "getcwd": os.getcwd,
        "copy2": lambda: shutil.copy2(p, q),
        "rmtree": lambda: shutil.rmtree(p, ignore_errors=True),
        "hold": lambda: held.append(os.open(p, os.O_RDONLY)),
        "hold a folder": lambda: held.append(os.open(TOP + "/d", os.O_RDONLY)),
        "read held": lambda: os.read(descriptor(), 4),
        "fstat": lambda: described(os.fstat(descriptor())),
        "fchmod": lambda: os.fchmod(descriptor(), mode),
        "list held": lambda: sorted(os.listdir(descriptor())),
        "mkdir in held": lambda: os.mkdir("n", dir_fd=descriptor()),
        "remove in held": lambda: os.remove("a", dir_fd=descriptor()),
        "rename from held": lambda: os.rename("e", q, src_dir_fd=descriptor()),
    }.items()))  # fmt: skip

    def guarded():
        """No operation may leave the folder, which ".." could after a rename or chdir."""
        paths = (os.path.realpath(path) for path in (p, q))
        return function() if all(path.startswith(TOP + "/") for path in paths) else "outside"

    return f"{name} {p} {q}", guarded


def attempt(function):
    try:
        return function()
    except OSError as error:
        path = error.filename
        return type(error).__name__, error.errno, type(path) is not int and path, error.filename2
    except ValueError as error:
        return str(error)


def plan(seed):
    draw, held = random.Random(seed), []
    return [[operation(draw, held) for _ in range(OPERATIONS)] for _ in range(TASKS)]


async def main():
    seed, order, results = random.randrange(1 << 40), [], []

    async def task(number, operations):
        for name, function in operations:
            order.append(number)
            results.append((name, attempt(function)))
            await asyncio.sleep(0)

    os.chdir(TOP)
    await asyncio.gather(*(task(*pair) for pair in enumerate(plan(seed))))
    return seed, order, [*results, *everything()]


def compare(seed, order, seen):
    tasks = [iter(operations) for operations in plan(seed)]
    real = [(name, attempt(function)) for name, function in (next(tasks[n]) for n in order)]
    real += everything()
    for index, (one, other) in enumerate(zip([*seen, None], [*real, None])):
        if one != other:
            done = [
                name
                for name, result in real[: min(index, len(order))]
                if "Error" not in str(result)
            ]
            print(f"seed {seed}, after {done}:\n  ravel: {one}\n  real:  {other}", flush=True)
            return


if sys.argv[1:] == ["build"]:
    build()
elif sys.argv[1:] == ["compare"]:
    for line in sys.stdin.read().splitlines():
        build()
        if not os.fork():
            if USER >= 0:
                os.setgroups([])
                os.setgid(USER)
                os.setuid(USER)
            compare(*ast.literal_eval(line))
            os._exit(0)
        assert os.wait()[1] == 0
