package text

import "strings"

// Wrap breaks s at spaces into lines of the given number of columns. A longer
// word is broken where it must be.
func Wrap(s string, width int) []string {
	var lines []string
	for s = strings.TrimSpace(s); Width(s) > max(width, 2); s = strings.TrimSpace(s) {
		line := columns.Truncate(s, max(width, 2), "")
		if i := strings.LastIndexByte(s[:len(line)+1], ' '); i > 0 {
			line = s[:i]
		}
		lines, s = append(lines, line), s[len(line):]
	}
	return append(lines, s)
}

// Fill joins phrases into lines. It breaks a phrase only if it is longer than a line.
func Fill(phrases []string, width int) []string {
	var lines []string
	for _, phrase := range phrases {
		if last := len(lines) - 1; last >= 0 && Width(lines[last])+1+Width(phrase) <= width {
			lines[last] += " " + phrase
		} else {
			lines = append(lines, Wrap(phrase, width)...)
		}
	}
	return lines
}

// Clauses splits s after each comma that is outside all brackets.
func Clauses(s string) []string {
	var clauses []string
	start, depth := 0, 0
	for i, r := range s {
		switch {
		case strings.ContainsRune("([{", r):
			depth++
		case strings.ContainsRune(")]}", r):
			depth = max(depth-1, 0)
		case depth == 0 && strings.HasPrefix(s[i:], ", "):
			clauses, start = append(clauses, s[start:i+1]), i+2
		}
	}
	return append(clauses, s[start:])
}
