// Package secret keeps the secrets of the environment out of what ravel shows and saves.
//
// Each kind of program masks its user's text as that enters a step, an outcome or an error,
// before anything clips or escapes it. The names of files and functions are left alone, and
// so are the ids of states, so masking changes no search.
package secret

import (
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"html"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
)

// A masker is made from one state of the environment.
type masker struct {
	environment []string
	secrets     []Secret
	spellings   []Secret          // each secret as it is, and as programs quote and encode it
	pieces      map[string]string // each stretch of pieceLength bytes of a random word, and its secret's name
}

// pieceLength is how much of a secret is recognised on its own, as when a library has cut it short.
const pieceLength = 12

// randomWord matches the parts of a secret that no ordinary text shares, if they also have a digit.
var randomWord = regexp.MustCompile(`[\w+/=-]{16,}`)

var latest atomic.Pointer[masker]

// Refresh reads the environment again. It is called whenever a program is opened.
func Refresh() {
	environment := os.Environ()
	if m := latest.Load(); m == nil || !slices.Equal(m.environment, environment) {
		latest.Store(newMasker(environment))
	}
}

func current() *masker {
	if latest.Load() == nil {
		Refresh()
	}
	return latest.Load()
}

func newMasker(environment []string) *masker {
	m := &masker{environment: environment, secrets: find(environment), pieces: map[string]string{}}
	for _, s := range m.secrets {
		for _, spelling := range spellings(s.Value) {
			m.spellings = append(m.spellings, Secret{s.Name, spelling})
		}
		for _, word := range randomWord.FindAllString(s.Value, -1) {
			if !strings.ContainsAny(word, "0123456789") || isPath(word) {
				continue
			}
			for i := range len(word) - pieceLength + 1 {
				m.pieces[word[i:i+pieceLength]] = s.Name
			}
		}
	}
	slices.SortStableFunc(m.spellings, func(a, b Secret) int { return len(b.Value) - len(a.Value) })
	return m
}

// spellings returns a value as it is, in quotes of Go, JSON and Python, and in common encodings.
func spellings(value string) []string {
	unquoted := func(quoted string) string { return quoted[1 : len(quoted)-1] }
	asJSON, _ := json.Marshal(value) // a string always can be
	asGo := unquoted(strconv.Quote(value))
	asPython := strings.ReplaceAll(asGo, `\"`, `"`)
	asBytes := strings.TrimPrefix(fmt.Sprintf("%#v", []byte(value)), "[]byte")
	all := []string{
		value, asGo, unquoted(strconv.Quote(asGo)), unquoted(strconv.QuoteToASCII(value)), unquoted(string(asJSON)),
		asPython, strings.ReplaceAll(asPython, "'", `\'`),
		url.QueryEscape(value), url.PathEscape(value), html.EscapeString(value),
		unquoted(asBytes), unquoted(fmt.Sprintf("%d", []byte(value))),
		hex.EncodeToString([]byte(value)), base64.RawStdEncoding.EncodeToString([]byte(value)),
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// List returns the secrets, the longest first, for a process that masks text itself.
func List() []Secret { return current().secrets }

// Mask returns text with $NAME in place of each secret, however that is spelled, and of each long piece of one.
func Mask(text string) string {
	if len(text) < shortest {
		return text
	}
	m := current()
	return m.maskPieces(replace(text, m.spellings))
}

func replace(text string, secrets []Secret) string {
	for _, s := range secrets {
		text = strings.ReplaceAll(text, s.Value, "$"+s.Name)
	}
	return text
}

func (m *masker) maskPieces(text string) string {
	var masked strings.Builder
	done := 0 // text before this has been written or masked
	for i := 0; len(m.pieces) > 0 && i+pieceLength <= len(text); i++ {
		name, isPiece := m.pieces[text[i:i+pieceLength]]
		if !isPiece {
			continue
		}
		if i >= done {
			masked.WriteString(text[done:i] + "$" + name)
		}
		done = i + pieceLength
	}
	if done == 0 {
		return text
	}
	return masked.String() + text[done:]
}

// MaskError returns an error with a masked message, which is otherwise the same.
func MaskError(err error) error {
	if err == nil || Mask(err.Error()) == err.Error() {
		return err
	}
	return maskedError{err}
}

type maskedError struct{ cause error }

func (e maskedError) Error() string { return Mask(e.cause.Error()) }
func (e maskedError) Unwrap() error { return e.cause }

// Hide is [Mask] for what a replay needs again, such as a parameter. It replaces only the
// whole values of variables, so that [Reveal] can undo it.
func Hide(text string) string { return replace(text, current().variables()) }

var reference = regexp.MustCompile(`\$\w+`)

// Reveal puts this environment's secrets in place of their $NAMEs.
func Reveal(text string) string {
	variables := current().variables()
	slices.SortFunc(variables, func(a, b Secret) int { return len(b.Name) - len(a.Name) })
	return reference.ReplaceAllStringFunc(text, func(word string) string {
		for _, s := range variables {
			if rest, ok := strings.CutPrefix(word[1:], s.Name); ok {
				return s.Value + rest
			}
		}
		return word
	})
}

// variables returns the secrets that are the whole value of their variable.
func (m *masker) variables() []Secret {
	return slices.DeleteFunc(slices.Clone(m.secrets), func(s Secret) bool {
		return !slices.Contains(m.environment, s.Name+"="+s.Value)
	})
}
