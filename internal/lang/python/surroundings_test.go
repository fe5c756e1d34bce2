package python_test

import (
	"os"
	"testing"

	"github.com/ravel/ravel/explore"
	"github.com/ravel/ravel/internal/testenv"
)

// lastOfTwo follows a program that defines write and read. It fails in only one order, and
// nothing but what write has stored tells the two orders apart.
const lastOfTwo = `
async def store(value): write(value)
async def main():
    await asyncio.gather(store("a"), store("b"))
    assert read() == "b"`

func TestWhatARunChangesOutsideItsModulesIsPartOfTheState(t *testing.T) {
	testenv.Long(t)
	cases := map[string]string{
		"a temporary file": `
import pathlib, tempfile
file = pathlib.Path(tempfile.mkdtemp(), "file")
assert not os.listdir(file.parent)
write, read = file.write_text, file.read_text`,
		"a file beside the program": `
import pathlib
file = pathlib.Path(__file__ + ".txt")
assert not file.exists()
write, read = file.write_text, file.read_text`,
		"the time of a file": `
assert os.stat(__file__).st_mtime > 1000
def write(value): os.utime(__file__, (0, ord(value)))
def read(): return chr(int(os.stat(__file__).st_mtime))`,
		"the name of a folder": `
top = os.path.dirname(__file__)
os.mkdir(top + "/d")
def write(value): os.rename(f"{top}/{read()}", f"{top}/{value}")
def read(): return min(os.listdir(top), key=len)`,
		"the mask for new files": `
assert os.umask(0) != ord("b")
def write(value): os.umask(ord(value))
def read(): return chr(os.umask(0))`,
		"a database in a file": `
import sqlite3
database = sqlite3.connect(__file__ + ".db", isolation_level=None)
database.executescript("pragma journal_mode = wal; create table t(v); insert into t values (0)")
def write(value): database.execute("update t set v = ?", [value])
def read(): return database.execute("select v from t").fetchone()[0]`,
		"a transaction": `
import sqlite3
database = sqlite3.connect(__file__ + ".db")
database.executescript("create table t(v); insert into t values (0)")
def write(value): database.execute("update t set v = ?", [value])
def read(): return database.execute("select v from t").fetchone()[0]`,
		"the rows that a cursor has left": `
import sqlite3
cursor = sqlite3.connect(":memory:").cursor()
def write(value): cursor.execute("select ? as v", [value])
def read(): return cursor.fetchone()[0]`,
		"the position of a descriptor": `
import tempfile
number, _ = tempfile.mkstemp()
def write(value): os.lseek(number, ord(value), 0)
def read(): return chr(os.lseek(number, 0, 1))`,
		"a database in memory": `
import sqlite3
database = sqlite3.connect(":memory:")
def write(value): database.execute(f"pragma user_version = {ord(value)}")
def read(): return chr(*database.execute("pragma user_version").fetchone())`,
		"an environment variable": `
assert "LAST" not in os.environ
def write(value): os.environ["LAST"] = value
def read(): return os.getenv("LAST")`,
		"the working folder": `
import tempfile
assert os.path.exists("python.go")
top = tempfile.mkdtemp()
for name in "ab": os.mkdir(f"{top}/{name}")
def write(value): os.chdir(f"{top}/{value}")
def read(): return os.getcwd()[-1]`,
		"a mock": `
from unittest import mock
assert os.altsep is None
def write(value): mock.patch("os.altsep", value).start()
def read(): return os.altsep`,
	}
	onBothEnds(t, func(t *testing.T, python string) {
		for name, source := range cases {
			t.Run(name, func(t *testing.T) {
				s := search(t, app(t, python, source+lastOfTwo), explore.Options{})
				wantOutcomes(t, s, "returned None", "failed AssertionError")
			})
		}
	})
}

func TestTemporaryFilesMergeAndAreRemoved(t *testing.T) {
	testenv.Long(t)
	python := testenv.Need(t, "python3")
	p := app(t, python, `
import tempfile, weakref
async def save(folder, name):
    with open(os.path.join(folder, name), "w") as file:
        file.write(folder)
    await asyncio.sleep(0)
async def main():
    calls = []
    weakref.finalize(main, calls.append, 1)()
    assert calls
    tempfile.mkdtemp()
    with tempfile.TemporaryDirectory() as folder:
        await asyncio.gather(save(folder, "a"), save(folder, "b"))`)
	temporary := t.TempDir()
	t.Setenv("TMPDIR", temporary)
	verdictCase{options: explore.Options{Workers: 2}, verdict: "proved", absent: words("kept apart", "differs")}.run(t, p)
	if left, err := os.ReadDir(temporary); err != nil || len(left) > 0 {
		t.Errorf("the check has left %v (%v)", left, err)
	}
}
