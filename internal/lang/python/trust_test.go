package python_test

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/ravel/ravel/explore"
	py "github.com/ravel/ravel/internal/lang/python"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/testenv"
)

const serviceTemplate = `
import aiosqlite, anyio, httpx
from starlette.applications import Starlette
from starlette.background import BackgroundTask
from starlette.responses import Response, StreamingResponse
from starlette.routing import Route
log, lock = [], anyio.Lock()
async def note(word): log.append(word)
async def words(name):
    log.append(name)
    yield b"x"
%s
%s
async def main():
    global db
    app = Starlette(routes=[Route("/a", a), Route("/b", b)])
    async with httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://app") as client:
        %s
            first, second = (asyncio.create_task(client.get(path)) for path in ("/a", "/b"))
            %s
            await asyncio.wait([first, second])
    return log`

var (
	endpoints = []string{
		"def NAME(request):\n    log.append('NAME')\n    return Response()",
		"async def NAME(request):\n    log.append('NAME')\n    return Response(background=BackgroundTask(log.append, 'after NAME'))",
		"async def NAME(request):\n    return StreamingResponse(words('NAME'))",
		"async def NAME(request):\n    async with lock: log.append('NAME')\n    return Response(background=BackgroundTask(note, 'after NAME'))",
		"async def NAME(request):\n    log.append('NAME')\n    log.append(await db.execute_fetchall(COUNT))\n    return Response()",
	}
	whileRequesting = []string{
		"log.append('main')",
		"await asyncio.sleep(0); log.append((first.done(), second.done()))",
		"await first; log.append(second.done())",
		"await asyncio.sleep(0); log.append(first.cancel())",
	}
)

// randomService returns a program that makes two requests at once, and returns what it has seen of them.
func randomService(seed uint64) string {
	draw := rand.New(rand.NewPCG(seed, 0))
	pick := func(among []string) string { return among[draw.IntN(len(among))] }
	a, b := strings.ReplaceAll(pick(endpoints), "NAME", "a"), strings.ReplaceAll(pick(endpoints), "NAME", "b")
	database := "if True:"
	if strings.Contains(a+b, "db.") {
		database = "async with aiosqlite.connect(':memory:', isolation_level=None) as db:\n            await db.execute('create table t(v)')"
	}
	source := fmt.Sprintf(serviceTemplate, a, b, database, pick(whileRequesting))
	return strings.ReplaceAll(source, "COUNT", "'insert into t values (0) returning rowid'")
}

// endsOfCheck walks the states that a check would, and starts again whenever it learns of new scheduling points.
func endsOfCheck(t *testing.T, p py.Program, scope model.Scope) (ends map[model.Outcome]bool, states int, hasTrusted bool) {
	t.Helper()
	settings := model.Settings{Context: t.Context(), Check: true, Learn: true, Clocked: true}
	opened, err := p.Open(settings)
	if err != nil {
		t.Fatal(err)
	}
	defer opened.Close()
	for {
		mode, _ := opened.Info().Reopen(settings)
		ends, states, err = walk(mode, scope)
		learned, hasLearned := errors.AsType[model.NewPointsError](err)
		if err != nil && !hasLearned {
			t.Fatal(err)
		}
		if !hasLearned {
			notes := model.Texts(mode.Info().Observe().Notes, model.Assumption)
			return ends, states, strings.Contains(strings.Join(notes, " "), "trusted")
		}
		settings.Variation.Points = learned.Points
	}
}

func compareWithFullGranularity(t *testing.T, first, end uint64) {
	python, trusting := testenv.ServicesPython(t), 0
	for seed := first; seed < end; seed++ {
		p := app(t, python, randomService(seed))
		all, states, _ := endsOfCheck(t, p, model.AllMoves)
		kept, fewer, hasTrusted := endsOfCheck(t, p, model.ReducedMoves)
		t.Logf("seed %d: %d ends in %d states, or %d", seed, len(all), states, fewer)
		if !maps.Equal(all, kept) || len(all) < 2 {
			t.Errorf("%s\nends as %v, but with trust as %v", randomService(seed), all, kept)
		}
		if hasTrusted && fewer < states {
			trusting++
		}
	}
	if 2*trusting < int(end-first) {
		t.Errorf("trust has spared states in only %d programs", trusting)
	}
}

func TestServicesTrustKeepsEveryOutcome(t *testing.T) {
	t.Parallel()
	compareWithFullGranularity(t, 2, 4)
}

func TestServicesTrustKeepsEveryOutcomeOfManyPrograms(t *testing.T) {
	testenv.Slow(t)
	compareWithFullGranularity(t, 4, 24)
}

func TestServicesAnIncludedLibraryIsNotTrusted(t *testing.T) {
	t.Parallel()
	p := app(t, testenv.ServicesPython(t), `
import aiosqlite
async def main():
    async with aiosqlite.connect(":memory:") as db:
        await asyncio.gather(db.execute_fetchall("select 1"), asyncio.sleep(0))`)
	verdictCase{verdict: "proved", words: words("do not race: aiosqlite")}.run(t, p)
	p.Include = "aiosqlite"
	verdictCase{options: explore.Options{}, verdict: "proved", absent: words("trusted")}.run(t, p)
}

func TestServicesAShopGetsItsVerdicts(t *testing.T) {
	t.Parallel()
	testenv.Faults{Folder: "testdata/faults/services", Flags: []string{"--python", testenv.ServicesPython(t)}}.Run(t)
}
