package python_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/ravel/ravel/explore"
	py "github.com/ravel/ravel/internal/lang/python"
	"github.com/ravel/ravel/internal/testenv"
)

func TestEntries(t *testing.T) {
	testenv.Long(t)
	const both = `
async def main(n=1, rate=0.5, name="x", on=False, other=None):
    return n, rate, name, on
async def second(n=2):
    return n
`
	cases := []struct {
		name, source, entry string
		params              map[string]string
		want                string
	}{
		{"typed parameters", both, "", map[string]string{"n": "7", "rate": "2", "name": "é 1", "on": "True"}, "(7, 2.0, 'é 1', True)"},
		{"a guard that only exits", both + "if __name__ == '__main__': sys.exit(1)", "", nil, "(1, 0.5, 'x', False)"},
		{"unguarded", both + "asyncio.run(main(3))\nprint('after')", "", map[string]string{"on": "1"}, "(3, 0.5, 'x', True), printed: after"},
		{"the guard's arguments", both + "if __name__ == '__main__': asyncio.run(main(3))", "", nil, "(3, 0.5, 'x', False)"},
		{"main after another", both + "print(asyncio.run(second()))\nasyncio.run(main(3))", "", map[string]string{"on": "1"}, "(3, 0.5, 'x', True), printed: 2"},
		{"another instead of main", both + "if __name__ == '__main__': asyncio.run(second())", "", nil, "2"},
		{"a parameter selects main", both + "if __name__ == '__main__': asyncio.run(second())", "", map[string]string{"n": "4"}, "(4, 0.5, 'x', False)"},
		{"named and unguarded", both + "asyncio.run(second(5))\nprint('after')", "second", nil, "5, printed: after"},
		{"at exit", both + "import atexit\natexit.register(print, 'bye')", "", nil, "(1, 0.5, 'x', False), printed: bye"},
		{"named", both + "asyncio.run(main())", "second", map[string]string{"n": "4"}, "4"},
		{"handed under a guard", `
async def start(a, b):
    return a + b
if __name__ == "__main__":
    asyncio.run(start(1, b=2))`, "", map[string]string{"b": "5"}, "6"},
		{"the guard sets a global", `
async def main():
    return limit
if __name__ == "__main__":
    limit = 9
    asyncio.run(main())`, "", nil, "9"},
		{"its own standard output, and a result without a repr", `
import io
sys.stdout = io.TextIOWrapper(sys.stdout.buffer)
async def main():
    print("buffered")
    return 10**5000`, "", nil, "a huge int, printed: buffered"},
		{"under a bare except", `
try:
    asyncio.run(asyncio.sleep(0, 1))
except:
    sys.exit(1)`, "", nil, "1"},
		{"it can patch itself", `
from unittest import mock
limit = 1
async def main():
    with mock.patch("__main__.limit", 2):
        return limit`, "", nil, "2"},
		{"a loop of its own", `
loop = asyncio.new_event_loop()
loop.run_until_complete(asyncio.sleep(1, "slept"))
loop.close()`, "", nil, "'slept'"},
	}
	onBothEnds(t, func(t *testing.T, python string) {
		for _, c := range cases {
			t.Run(c.name, func(t *testing.T) {
				p := app(t, python, c.source)
				p.Entry = c.entry
				wantOutcomes(t, search(t, p, explore.Options{Params: c.params}), "returned "+c.want)
			})
		}
	})
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	onBothEnds(t, func(t *testing.T, python string) {
		root := t.TempDir()
		folder := filepath.Join(root, "mes tâches")
		save(t, filepath.Join(root, "site-packages", "outside.py"), "import random, time\nprint(time.time(), random.random())\n")
		save(t, filepath.Join(folder, "store", "__init__.py"), "from .log import lines\n")
		save(t, filepath.Join(folder, "queue.py"), "mine = True\n")
		save(t, filepath.Join(folder, "store", "log.py"), "lines = []\n")
		path := save(t, filepath.Join(folder, "übung 1.py"), "\ufeffimport asyncio, sys\r\n"+
			fmt.Sprintf("sys.path.append(%q)\r\n", filepath.Join(root, "site-packages"))+
			"import outside\r\nfrom queue import mine\r\n"+
			"async def écrire(mot):\r\n    import store\r\n    store.lines.append(mot)\r\n"+
			"async def main():\r\n    await asyncio.gather(écrire('é'), écrire('字'))\r\n"+
			"    from store import log\r\n    return log.lines\r\n")
		s := search(t, py.Program{Path: path, Python: python}, explore.Options{})
		wantOutcomes(t, s, "returned ['é', '字']", "returned ['字', 'é']")
	})
}

func TestMissingThings(t *testing.T) {
	t.Parallel()
	python := testenv.Need(t, "python3")
	named := app(t, python, "\nasync def start(): pass")
	named.Entry = "begin"
	wantError(t, named, explore.Options{}, "no async def begin; --entry can name start")
	wantError(t, example("fib", python), params("m", "1"), `no parameter "m"; did you mean "n"?`)
	wantError(t, example("absent", python), explore.Options{}, "cannot read "+examples+"absent.py")
	wantError(t, example("fib", filepath.Join(t.TempDir(), "python")), explore.Options{}, "needs Python 3.11 to 3.15")
}
