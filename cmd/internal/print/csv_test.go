package print

import (
	"encoding/csv"
	"strings"
	"testing"

	"github.com/ravel/ravel/cmd/internal/flags"
	"github.com/ravel/ravel/graph"
)

func TestCSVCellsStayText(t *testing.T) {
	for given, want := range map[string]string{
		"=1+1": "'=1+1", "+a": "'+a", "-a": "'-a", "@a": "'@a", "\u00a0=a": "'\u00a0=a", "＝a": "'＝a",
		"\t=a": `\t=a`, "\r=a": `\r=a`, "a\x1b[2J": `a\x1b[2J`, `a,"b"=c`: `a,"b"=c`,
	} {
		var out strings.Builder
		if err := CSV(&out, flags.Sweep{Parameter: given, Values: []int{-1}}, [][]graph.Summary{{{Program: given}}}); err != nil {
			t.Fatal(err)
		}
		rows, err := csv.NewReader(strings.NewReader(out.String())).ReadAll()
		if err != nil || rows[0][0] != want || rows[1][1] != want || rows[1][0] != "-1" {
			t.Errorf("%q: got %q, %v", given, rows, err)
		}
	}
}
