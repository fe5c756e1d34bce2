// Package svg writes SVG in which strings always stay text.
package svg

import (
	"fmt"
	"html"
	"math"
	"strconv"
	"strings"

	"github.com/ravel/ravel/internal/text"
)

// Markup is SVG that is already escaped. The zero value is empty.
type Markup []byte

// Add appends elements, as by Printf. Give every argument the verb %v. A string
// is escaped, a []string becomes escaped lines, a float64 is rounded to a tenth,
// and Markup is copied as it is.
func (m *Markup) Add(format string, args ...any) {
	shown := make([]any, len(args))
	for i, arg := range args {
		shown[i] = show(arg)
	}
	*m = fmt.Appendf(*m, format, shown...)
}

// Of returns what Add would append.
func Of(format string, args ...any) (m Markup) {
	m.Add(format, args...)
	return m
}

func show(arg any) string {
	switch arg := arg.(type) {
	case Markup:
		return string(arg)
	case float64:
		return strconv.FormatFloat(math.Round(arg*10)/10+0, 'f', -1, 64) // adding 0 turns -0 into 0
	case Point:
		return show(arg.X) + " " + show(arg.Y)
	case []string:
		lines := make([]string, len(arg))
		for i, line := range arg {
			lines[i] = show(line)
		}
		return strings.Join(lines, "\n")
	}
	return html.EscapeString(text.Plain(fmt.Sprint(arg)))
}

// Font is the family that Width measures.
const Font = "Helvetica, Arial, 'Liberation Sans', sans-serif"

// Fit returns the attributes that hold a text to the width it was measured at. A
// system with none of those fonts falls back on one that would spill out of its card.
func Fit(width float64) Markup { return Of(`textLength="%v" lengthAdjust="spacingAndGlyphs"`, width) }

// BoldWidth is Width for bold text.
func BoldWidth(s string, size float64) float64 { return 1.08 * Width(s, size) }

// Width estimates how wide s is set at a font size.
func Width(s string, size float64) float64 {
	ems := 0.0
	for _, r := range text.Plain(s) {
		switch {
		case strings.ContainsRune(" fijlt.,:;!'|/\\[]I", r):
			ems += 0.28
		case strings.ContainsRune("r()-{}\"·", r):
			ems += 0.34
		case strings.ContainsRune("mwMW%@…", r):
			ems += 0.88
		case r >= 'A' && r <= 'Z':
			ems += 0.7
		default:
			ems += 0.55 * float64(text.Width(string(r)))
		}
	}
	return ems * size
}
