package python_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/ravel/ravel/internal/testenv"
)

const statefulPackage = `import functools, itertools
ids, registry, last = itertools.count(1), {}, None
class Session:
    made = 0
    def __init__(self): Session.made += 1
def next_id(): return next(ids)
def remember(value): global last; last = value
def register(name):
    if name in registry: raise ValueError(name)
    registry[name] = 1
@functools.lru_cache
def session(): return Session()
`

func TestGlobalsOfAnInstalledPackage(t *testing.T) {
	testenv.Long(t)
	installed := filepath.Join(t.TempDir(), "site-packages")
	save(t, filepath.Join(installed, "shop", "__init__.py"), statefulPackage)
	save(t, filepath.Join(installed, "shop", "plugin.py"), "import shop\nshop.register('plugin')\n")
	t.Setenv("PYTHONPATH", installed)
	cases := map[string]verdictCase{
		"each run starts afresh, but for imports": {verdict: "proved", absent: words("kept apart"), program: `
import importlib, shop
async def main():
    shop.register("mine"), shop.session()
    importlib.import_module("shop.plugin")
    await asyncio.gather(asyncio.sleep(0), asyncio.sleep(0))
    assert (shop.next_id(), shop.Session.made, sorted(shop.registry)) == (1, 1, ["mine", "plugin"])`},
		"they keep states apart": {verdict: "violated", program: `
import shop
async def remember(value): shop.remember(value)
async def main():
    await asyncio.wait([asyncio.create_task(remember(n)) for n in (1, 2)])
    await asyncio.sleep(1)
    assert shop.last == 2`},
	}
	python := "python3"
	if os.Getenv("RAVEL_SERVICES_PYTHON") != "" {
		python = newestPython
	}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) { c.run(t, app(t, testenv.Need(t, python), c.program)) })
	}
}
