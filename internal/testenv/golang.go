package testenv

import (
	"os"
	"testing"
)

// Go skips a test that builds Go's standard library with ravel's hooks, unless RAVEL_GO is set.
func Go(t testing.TB) {
	t.Helper()
	if os.Getenv("RAVEL_GO") == "" {
		t.Skip("builds the hooked standard library; run make test-go")
	}
}
