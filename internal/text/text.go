// Package text measures, wraps and cuts text for people to read, and escapes
// users' text so that it cannot control a terminal or a shell.
package text

import (
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/agnivade/levenshtein"
	"github.com/dustin/go-humanize"
	"github.com/mattn/go-runewidth"
)

// Plain returns s as one line of visible characters. Control characters, which
// would steer a terminal or break XML, are spelled as in Go: \n, \x1b.
func Plain(s string) string {
	var b strings.Builder
	for _, r := range s {
		if unicode.IsGraphic(r) {
			b.WriteRune(r)
			continue
		}
		quoted := strconv.QuoteRune(r)
		b.WriteString(quoted[1 : len(quoted)-1])
	}
	return b.String()
}

// PlainLines is [Plain] for text whose lines are to be kept, such as an error with a traceback.
func PlainLines(s string) string {
	lines := strings.Split(strings.TrimSpace(s), "\n")
	for i, line := range lines {
		lines[i] = Plain(strings.ReplaceAll(line, "\t", "    "))
	}
	return strings.Join(lines, "\n")
}

// columns ignores the locale, so that output is the same everywhere.
var columns = &runewidth.Condition{StrictEmojiNeutral: true}

// Width returns the number of terminal columns that s fills.
func Width(s string) int { return columns.StringWidth(s) }

// Clip returns Plain(s), cut to the given number of columns.
func Clip(s string, width int) string { return columns.Truncate(Plain(s), width, "…") }

// ClipMiddle is Clip for paths, messages and steps, which often differ only at the end.
func ClipMiddle(s string, width int) string {
	if s = Plain(s); Width(s) <= width {
		return s
	}
	return Clip(s, width-width/2) + strings.TrimLeft(columns.TruncateLeft(s, Width(s)-width/2, ""), " ")
}

// Pad adds spaces to s until it fills the given number of columns.
func Pad(s string, width int) string { return columns.FillRight(s, width) }

// Count returns "1 state" or "2,162 states".
func Count[N ~int | ~int64 | ~uint32 | ~uint64](n N, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return humanize.Comma(int64(n)) + " " + noun
}

// Percent formats a probability. It gives 0% and 100% only where they are exact.
func Percent(chance float64) string {
	rounded := fmt.Sprintf("%.4g%%", chance*100)
	if rounded == "100%" && chance < 1 {
		return ">99.99%"
	}
	return rounded
}

// Suggest returns the end of a message about an unknown word: the nearest of
// the known ones, or else all of them.
func Suggest(word string, known []string) string {
	best, nearest := "", len(word)/3+2
	for _, k := range known {
		if d := levenshtein.ComputeDistance(strings.ToLower(word), strings.ToLower(k)); d < nearest {
			best, nearest = k, d
		}
	}
	switch {
	case best != "":
		return "; did you mean " + strconv.Quote(best) + "?"
	case len(known) == 0:
		return ""
	}
	return "; choose from " + strings.Join(known, ", ")
}

// Duration returns a length of time to four digits: "100ms", "1.235s".
func Duration(d time.Duration) string {
	unit := time.Duration(1)
	for d/unit >= 10_000 {
		unit *= 10
	}
	return d.Round(unit).String()
}
