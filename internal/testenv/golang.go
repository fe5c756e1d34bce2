package testenv

import (
	"os"
	"strings"
	"testing"
)

// Go skips a test that builds Go's standard library with ravel's hooks, unless RAVEL_GO is set.
// If that names a toolchain, such as go1.27.3, the test builds with it.
func Go(t testing.TB) {
	t.Helper()
	if os.Getenv("RAVEL_GO") == "" {
		t.Skip("builds the hooked standard library; run make test-go")
	}
	if toolchain := os.Getenv("RAVEL_GO"); strings.HasPrefix(toolchain, "go") {
		t.Setenv("GOTOOLCHAIN", toolchain)
	}
}
