package python_test

import (
	"testing"

	"github.com/ravel/ravel/explore"
	py "github.com/ravel/ravel/internal/lang/python"
	"github.com/ravel/ravel/internal/testenv"
)

func TestServicesOnCommonPackages(t *testing.T) {
	t.Parallel()
	python := testenv.ServicesPython(t)
	for _, c := range []verdictCase{
		{program: "anyio_move_on_after", verdict: "proved", absent: words("differs between runs", "keeps no state")},
		{program: "anyio_no_merge", verdict: "proved"},
		{program: "fastapi_param", verdict: "proved", words: words("package fastapi keeps no state")},
		{program: "starlette_mw_sync", options: params("mw", "true"), verdict: "proved", absent: words("differs between runs")},
		{program: "starlette_mw_sync", options: params("sync", "true"), verdict: "proved", absent: words("differs between runs")},
		{program: "uvloop_run", verdict: "proved"},
		{program: "uuid4", verdict: "proved", words: words("tokens are distinct")},
		{program: "aiosqlite_memory", verdict: "proved", absent: words("kept apart")},
		{program: "cancel_not_shown", verdict: "violated", words: words("cancels connect(False)")},
		{program: "httpcore_report", verdict: "violated", words: words("deadlock", "httpcore/_async/connection_pool.py:")},
	} {
		t.Run(c.program, func(t *testing.T) {
			c.run(t, py.Program{Path: "testdata/services/" + c.program + ".py", Python: python})
		})
	}
}

func TestServicesClientsOfFastAPI(t *testing.T) {
	t.Parallel()
	python := testenv.ServicesPython(t)
	for name, source := range map[string]string{
		"a client that runs the loop on a thread": `
from fastapi.testclient import TestClient
with TestClient(app) as client:
    pass`,
		"a compressed reply to an upload": `
app.add_middleware(GZipMiddleware, minimum_size=0)
@app.post("/")
async def echo(file: fastapi.UploadFile): return await file.read()
async def main():
    async with httpx.AsyncClient(transport=httpx.ASGITransport(app)) as client:
        assert (await client.post("http://app/", files={"file": b"x"})).json() == "x"`,
	} {
		t.Run(name, func(t *testing.T) {
			const start = "\nimport fastapi, httpx\nfrom fastapi.middleware.gzip import GZipMiddleware\napp = fastapi.FastAPI()"
			verdictCase{options: explore.Options{MaxStates: 300}, verdict: "proved", absent: words("kept apart")}.run(t, app(t, python, start+source))
		})
	}
}

func TestServicesMergeUnderAnyioAsUnderAsyncio(t *testing.T) {
	t.Parallel()
	python := testenv.ServicesPython(t)
	with := search(t, py.Program{Path: "testdata/services/anyio_no_merge.py", Python: python}, explore.Options{})
	without := search(t, app(t, python, `
async def main():
    async with asyncio.TaskGroup() as group:
        for _ in range(3):
            group.create_task(asyncio.sleep(0))`), explore.Options{})
	if len(with.Apart) > 0 || with.States > without.States*3/2 {
		t.Errorf("anyio takes %d states, and asyncio %d; not understood: %q", with.States, without.States, with.Apart)
	}
}
