package text

import (
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
)

var bareWord = regexp.MustCompile(`^[\w./:,=+@-]+$`)

// ShellWord quotes s if a shell would not take it as it is.
func ShellWord(s string) string {
	switch {
	case bareWord.MatchString(filepath.ToSlash(s)):
		return s
	case runtime.GOOS == "windows":
		return `"` + s + `"`
	}
	return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'"
}
