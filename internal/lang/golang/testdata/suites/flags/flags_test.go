package flags

import (
	"flag"
	"os"
	"strings"
	"testing"
)

var (
	size    = flag.Int("size", 0, "")
	version string
)

func TestFlags(t *testing.T) {
	t.Fatal(*size, testing.Short(), testing.Verbose(), "("+version+")", flag.Args(), strings.HasSuffix(os.Args[0], ".test"))
}

func TestTable(t *testing.T) {
	t.Run("good", func(*testing.T) {})
	t.Run("bad", func(t *testing.T) { t.Fail() })
}
