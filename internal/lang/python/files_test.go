package python_test

import (
	"path/filepath"
	"testing"

	"github.com/ravel/ravel/explore"
	"github.com/ravel/ravel/internal/testenv"
)

// inTwoOrders follows a program that defines use, and calls that in each of several runs.
const inTwoOrders = `
async def main():
    await asyncio.gather(asyncio.sleep(0), asyncio.sleep(0))
    use()`

// Each program would fail if it saw the files of an earlier run, or did not see its own.
func TestEachWayToWriteIsPrivate(t *testing.T) {
	testenv.Long(t)
	cases := map[string]string{
		"logging": `
import logging.handlers
def use():
    log = logging.getLogger("app")
    log.addHandler(logging.handlers.RotatingFileHandler("app.log", maxBytes=5, backupCount=2))
    log.error("one"), log.error("two")
    assert sorted(os.listdir()) == ["app.log", "app.log.1", "app.py", "old.txt"]`,
		"shelve": `
import shelve
def use():
    for count in range(2):
        with shelve.open("shelf") as shelf:
            assert len(shelf) == count
            shelf[str(count)] = count`,
		"SQLite": `
import sqlite3
def use():
    os.mkdir("a b")
    first = sqlite3.connect("file:a%20b/one.db?mode=rwc", uri=True)
    first.execute("attach database 'tw' || ? as other", ["o.db"])
    first.executescript("create table t(v); create table other.u(v); VACUUM /* ; */ INTO 'copy.db' -- end")
    first.execute("insert into t values (1)")
    assert os.path.exists("a b/one.db-journal")
    first.commit()
    sqlite3.Connection("two.db").execute("select * from u")
    sqlite3.connect("copy.db").cursor().execute("select * from t")`,
		"a module that the run writes": `
import importlib
def use():
    assert not importlib.util.find_spec("made")
    value = random.randrange(2)
    with open("made.py", "w") as file:
        file.write(f"VALUE = {value}")
    importlib.invalidate_caches()
    import made
    assert made.VALUE == value
import importlib.util`,
		"an archive and a compiled module": `
import compileall, shutil, zipfile
def use():
    assert not os.path.exists("__pycache__") and compileall.compile_file("app.py", quiet=1)
    shutil.copytree("__pycache__", "copy")
    assert len(zipfile.ZipFile(shutil.make_archive("all", "zip", "copy")).namelist()) == 1`,
		"a lock on a file": `
import fcntl
def use():
    with open("old.txt") as one, open("old.txt") as other:
        fcntl.flock(one, fcntl.LOCK_EX | fcntl.LOCK_NB)
        try:
            fcntl.flock(other, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return
    assert False`,
		"an installed package as it is imported": `
sys.path.append(os.path.abspath("../site-packages"))
import caching
def use():
    assert open("cache/made").read() == "once" and os.path.isdir(caching.temporary)`,
		"the time of a change": `
def use():
    open("new.txt", "w").close()
    time.sleep(3600)
    before = os.path.getmtime("old.txt")
    open("old.txt", "w").close()
    assert round(time.time() - os.path.getmtime("new.txt")) == 3600 and os.path.getmtime("old.txt") != before`,
		"functions that a class holds": `
class Files:
    open, remove = open, os.remove
def use():
    assert Files().open("old.txt").read() == "old"
    Files().remove("old.txt")`,
	}
	onBothEnds(t, func(t *testing.T, python string) {
		for name, source := range cases {
			t.Run(name, func(t *testing.T) {
				p := app(t, python, "\nos.chdir(os.path.dirname(__file__))"+source+inTwoOrders)
				top := filepath.Dir(filepath.Dir(p.Path))
				save(t, filepath.Join(filepath.Dir(p.Path), "old.txt"), "old")
				save(t, filepath.Join(top, "site-packages/caching.py"), `import os, pathlib, tempfile
os.mkdir("cache")
pathlib.Path("cache/made").write_text("once")
temporary = tempfile.mkdtemp()`)
				before := contentOf(t, top)
				verdictCase{options: explore.Options{}, verdict: "proved", absent: words("differs")}.run(t, p)
				if after := contentOf(t, top); after != before {
					t.Errorf("the files were\n%s\nand are\n%s", before, after)
				}
			})
		}
	})
}

func TestModulesThatPythonImportsAsItStartsKeepFilesPrivateToo(t *testing.T) {
	site := t.TempDir()
	save(t, filepath.Join(site, "sitecustomize.py"), "import glob, pathlib, shutil, tempfile")
	t.Setenv("PYTHONPATH", site)
	verdictCase{verdict: "proved"}.run(t, app(t, testenv.Need(t, "python3"), `
import pathlib, tempfile
async def main():
    folder = pathlib.Path(__file__).parent
    with tempfile.NamedTemporaryFile(dir=folder):
        assert len([*folder.glob("*")]) == 2`))
}

// A cursor that stayed alive would keep its table locked.
func TestAnItemOfAQueueIsFreedWhenItsTakerDropsIt(t *testing.T) {
	t.Parallel()
	verdictCase{verdict: "proved"}.run(t, app(t, testenv.Need(t, "python3"), `
import concurrent.futures, queue, weakref
class Item: pass
items = queue.SimpleQueue()
def take():
    items.put(Item())
    assert weakref.ref(items.get())() is None
with concurrent.futures.ThreadPoolExecutor() as pool:
    pool.submit(take).result()`))
}

func TestSQLiteWaitsAndTellsTheTimeAsTheProgramDoes(t *testing.T) {
	testenv.Long(t)
	onBothEnds(t, func(t *testing.T, python string) {
		verdictCase{verdict: "proved", absent: words("differs", "kept apart")}.run(t, app(t, python, `
import sqlite3, threading
def connect(): return sqlite3.connect(__file__ + ".db")
connect().execute("create table t(at default current_timestamp, token default (random()))")
gate = threading.Lock()
def add():
    with connect() as database:
        database.execute("insert into t default values")
        with gate:
            pass
threads = [threading.Thread(target=add) for _ in range(2)]
for thread in threads: thread.start()
for thread in threads: thread.join()
[(count, year)] = connect().execute("select count(distinct token), strftime('%Y', at) from t")
assert (count, int(year)) == (2, time.gmtime().tm_year)`))
	})
}
