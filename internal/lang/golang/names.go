package golang

import (
	"fmt"
	"strconv"
	"strings"
)

// A testName is what follows "::". It is written TestA, TestA/sub, TestA+TestB for parallel tests
// that run at once, or TestA@2 and TestA@2/sub for the second time that TestMain runs the tests.
type testName struct {
	tops  []string
	round int    // 0 if none is named
	sub   string // with its slash
}

func parseTestName(text string) (name testName) {
	if slash := strings.IndexByte(text, '/'); slash >= 0 {
		text, name.sub = text[:slash], text[slash:]
	}
	tops, round, _ := strings.Cut(text, "@")
	if n, err := strconv.Atoi(round); err == nil && n > 0 {
		text, name.round = tops, n
	}
	name.tops = strings.Split(text, "+")
	return name
}

func (n testName) String() string {
	tops := strings.Join(n.tops, "+")
	if n.round > 0 {
		return fmt.Sprintf("%s@%d%s", tops, n.round, n.sub)
	}
	return tops + n.sub
}
