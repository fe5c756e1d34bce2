package text

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/ravel/ravel/internal/testenv"
)

func TestWording(t *testing.T) {
	for _, c := range [][2]string{
		{Plain("a\x1b[2J\n\u202e<b>"), `a\x1b[2J\n\u202e<b>`},
		{Clip("日本語です", 5), "日本…"},
		{Count(1, "state") + ", " + Count(2162, "state"), "1 state, 2,162 states"},
		{Suggest("FIB3", []string{"quorum", "fib1"}), `; did you mean "fib1"?`},
		{Suggest("zzzzzz", []string{"a", "b"}), "; choose from a, b"},
		{strings.Join(Wrap("one two three seventeen", 7), "|"), "one two|three|sevente|en"},
		{strings.Join(Fill([]string{"a b,", "c d,", "e,", "f g h i j"}, 7), "|"), "a b,|c d, e,|f g h i|j"},
		{strings.Join(Clauses("awaits f(1, [2, 3]), :), ends"), "|"), "awaits f(1, [2, 3]),|:),|ends"},
		{Percent(0.25) + Percent(1) + Percent(0.999999) + Percent(1e-9), "25%100%>99.99%1e-07%"},
		{Pad("日", 3) + Pad("long", 2), "日 long"},
		{strings.Join(Wrap("日本語", 0), "|"), "日|本|語"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func TestShellWord(t *testing.T) {
	for _, word := range []string{"./ravel", "my tools/ravel", "it's", "$HOME`x`*", "é~!", ""} {
		echoed, err := exec.Command(testenv.Need(t, "sh"), "-c", "printf %s. "+ShellWord(word)).Output()
		if err != nil || string(echoed) != word+"." {
			t.Errorf("%q came back as %q (%v)", word, echoed, err)
		}
	}
}
