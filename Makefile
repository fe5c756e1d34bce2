PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64
TESTFLAGS ?=
NEXT_GO   ?= go1.27.3
SERVICES_PYTHON ?= python3

.PHONY: test test-go test-python test-firefox test-race test-slow lint bench dist

# Ends by saying which tests were skipped, and why.
test:
	go run ./internal/testenv/gotest $(TESTFLAGS) ./...

# Many tests below wait for a real run that hangs, so more of them run at once than there are cores.
WAITING = -timeout 20m -parallel $(shell expr $$(getconf _NPROCESSORS_ONLN) + 1)

# Also the tests that need python3.15 on PATH, and a SERVICES_PYTHON that has the
# packages in .ci/services.txt.
test-python:
	RAVEL_SERVICES_PYTHON=$(SERVICES_PYTHON) go run ./internal/testenv/gotest $(WAITING) $(TESTFLAGS) ./internal/lang/python ./internal/dist
	RAVEL_SERVICES_PYTHON=$(SERVICES_PYTHON) go run ./internal/testenv/gotest -run 'TestDocs/^python.md|^TestServices' $(TESTFLAGS) ./cmd

# The tests that build Go's standard library with ravel's hooks. Most pairs of buggy and repaired
# tests, and the reading of memory, run again on the next release, which GOTOOLCHAIN fetches.
test-go:
	RAVEL_GO=1 go run ./internal/testenv/gotest $(WAITING) $(TESTFLAGS) ./internal/lang/golang/... ./explore/internal/search
	RAVEL_GO=1 go run ./internal/testenv/gotest -run 'TestDocs/(go|README).md|TestDocsGo|^TestGo[A-Z]' $(TESTFLAGS) ./cmd
	RAVEL_GO=$(NEXT_GO) go run ./internal/testenv/gotest $(WAITING) -run 'TestCases/cases/(primitives|standard|chance)|TestEachKindOfStateIsHashed' $(TESTFLAGS) ./internal/lang/golang

# The tests of the interactive page again, in Firefox, and in Chromium those that need Go programs.
test-firefox:
	RAVEL_FIREFOX=1 RAVEL_GO=1 go run ./internal/testenv/gotest -run 'TestInFirefox|TestInChromium/^Go' $(TESTFLAGS) ./graph/draw/internal/page

test-race:
	go test -race -short -timeout 20m $(TESTFLAGS) ./...

# What is too slow for CI. It needs all that the targets above do.
test-slow:
	RAVEL_SLOW=1 RAVEL_GO=1 RAVEL_SERVICES_PYTHON=$(SERVICES_PYTHON) go run ./internal/testenv/gotest -timeout 2h $(TESTFLAGS) ./...
	RAVEL_GO=$(NEXT_GO) go run ./internal/testenv/gotest $(WAITING) -run TestCases $(TESTFLAGS) ./internal/lang/golang

# Needs golangci-lint, ruff, mypy and Node.js; .ci/run installs them.
lint:
	golangci-lint run
	for script in $(wildcard .ci/lint-*); do bash $$script || exit; done

bench:
	go run ./internal/bench

# For each platform, an archive with the binary and the manual, and a Python wheel.
dist:
	rm -rf dist
	go run ./internal/dist -version '$(VERSION)' $(PLATFORMS)
	ls dist
