//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

const threeBuyers = `

async def test_three_buyers(client):
    await asyncio.gather(buy(client, 7, "ann"), buy(client, 7, "bob"), buy(client, 8, "cy"))
`

// pytest measures the search of a test of a FastAPI service, and how a suite's time grows with its tests.
func (b *bench) pytest() {
	python := os.Getenv("RAVEL_SERVICES_PYTHON")
	if python == "" {
		fmt.Println("skipped: RAVEL_SERVICES_PYTHON must name a Python with pytest, pytest-asyncio, FastAPI and httpx")
		return
	}
	flags := " --json --python " + python
	must(0, os.CopyFS(filepath.Join(b.dir, "tickets"), os.DirFS("programs/asyncio/examples/tickets")))
	file := filepath.Join(b.dir, "tickets/tests/test_tickets.py")
	must(0, os.WriteFile(file, append(must(os.ReadFile(file)), threeBuyers...), 0o644))
	service := b.median("ravel explore tickets/tests/test_tickets.py::test_three_buyers --exhaustive" + flags)
	transitions := service.counts().Transitions
	atLeast("FastAPI, exhaustive: transitions a second", transitions/service.seconds, 1000,
		"%.0f in %.1f s", transitions, service.seconds)

	const few, many = 300, 3000
	short, long := b.once("ravel check "+b.testFile(few)+flags), b.once("ravel check "+b.testFile(many)+flags)
	eachOfFew, eachOfMany := short.seconds/few, long.seconds/many
	atMost("3,000 tests in a file: times the cost of each of 300", eachOfMany/eachOfFew, 1,
		"%.0f ms against %.0f ms", 1000*eachOfMany, 1000*eachOfFew)
}

// testFile writes a file with a number of small concurrent tests, and returns its name.
func (b *bench) testFile(tests int) string {
	var source strings.Builder
	source.WriteString("import asyncio\n\nimport pytest\n")
	for i := range tests {
		fmt.Fprintf(&source, `

@pytest.mark.asyncio
async def test_%[1]d():
    assert await asyncio.gather(asyncio.sleep(0, %[1]d), asyncio.sleep(0, 1)) == [%[1]d, 1]
`, i)
	}
	name := fmt.Sprintf("test_%d.py", tests)
	must(0, os.WriteFile(filepath.Join(b.dir, name), []byte(source.String()), 0o644))
	return name
}
