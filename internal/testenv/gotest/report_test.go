package main

import (
	"strings"
	"testing"
)

func TestReport(t *testing.T) {
	const events = `
{"Action":"output","Package":"m/a","Test":"TestGood","Output":"    a_test.go:1: quiet\n"}
{"Action":"pass","Package":"m/a","Test":"TestGood"}
{"Action":"output","Package":"m/a","Test":"TestBad","Output":"    a_test.go:2: got 1\n"}
{"Action":"fail","Package":"m/a","Test":"TestBad"}
{"Action":"output","Package":"m/a","Test":"TestDot","Output":"    a_test.go:3: needs dot\n"}
{"Action":"skip","Package":"m/a","Test":"TestDot"}
{"Action":"output","Package":"m/a","Test":"TestBig","Output":"    a_test.go:4: is slow; run make test-slow\n"}
{"Action":"skip","Package":"m/a","Test":"TestBig"}
{"Action":"output","Package":"m/a","Test":"TestHung","Output":"panic: test timed out\n"}
{"Action":"output","Package":"m/a","Output":"FAIL m/a\n"}
{"Action":"fail","Package":"m/a"}`
	const want = `FAIL m/a
    a_test.go:2: got 1
panic: test timed out
skipped (is slow; run make test-slow):
  a.TestBig
skipped (needs dot):
  a.TestDot
1 passed, 1 failed, 2 skipped
`
	var got strings.Builder
	missed, err := report(&got, strings.NewReader(events))
	if err != nil || missed != 1 || got.String() != want {
		t.Errorf("got %d missed, %v and\n%s", missed, err, &got)
	}
}
