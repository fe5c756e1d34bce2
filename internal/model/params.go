package model

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/ravel/ravel/internal/secret"
	"github.com/ravel/ravel/internal/text"
)

// A Param declares a parameter. Its type is that of its default: int, bool,
// float64 or string.
type Param struct {
	Name     string
	Default  any
	Min, Max int // bound an int, unless both are 0
}

// An Arg is a parameter's value, in the one spelling that [Bind] gives it.
type Arg struct {
	Name    string `json:"name"`
	Value   string `json:"value"`
	Default bool   `json:"default,omitempty"`
}

// Title names a program as the command line does: "fib2", or "fib2:n=4" if a
// parameter is not at its default.
func Title(name string, args []Arg) string {
	separator := ":"
	for _, arg := range args {
		if !arg.Default {
			name += separator + arg.Name + "=" + arg.Value
			separator = ","
		}
	}
	return name
}

// Bind reads the values that a user gave for a program's parameters, in any
// letter case. It returns every parameter, as text and as a typed value. In the text a
// secret of the environment is $NAME, and so it may be given.
func Bind(program string, params []Param, given map[string]string) ([]Arg, map[string]any, error) {
	secret.Refresh()
	names := make([]string, len(params))
	values := make(map[string]any, len(params))
	for i, p := range params {
		names[i], values[p.Name] = p.Name, p.Default
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		i := slices.Index(names, name)
		if i < 0 {
			i = slices.IndexFunc(names, func(n string) bool { return strings.EqualFold(n, name) })
		}
		if i < 0 {
			return nil, nil, fmt.Errorf("%s has no parameter %q%s", program, name, text.Suggest(name, names))
		}
		value, err := params[i].parse(secret.Reveal(given[name]))
		if err != nil {
			return nil, nil, fmt.Errorf("%s: %s must be %w, not %q", program, names[i], err, secret.Mask(given[name]))
		}
		values[names[i]] = value
	}
	args := make([]Arg, len(params))
	for i, p := range params {
		args[i] = Arg{Name: p.Name, Value: secret.Hide(fmt.Sprint(values[p.Name])), Default: values[p.Name] == p.Default}
	}
	return args, values, nil
}

// wanted is the error of a value that does not parse: it says what would.
type wanted string

func (w wanted) Error() string { return string(w) }

func (p Param) parse(given string) (any, error) {
	word := strings.ToLower(strings.TrimSpace(given))
	switch p.Default.(type) {
	case bool:
		if b, err := strconv.ParseBool(word); err == nil {
			return b, nil
		}
		return nil, wanted("true or false")
	case int:
		n, err := strconv.Atoi(word)
		if bounded := p.Min != 0 || p.Max != 0; bounded && (err != nil || n < p.Min || n > p.Max) {
			return nil, wanted(fmt.Sprintf("a whole number from %d to %d", p.Min, p.Max))
		}
		if err != nil {
			return nil, wanted("a whole number")
		}
		return n, nil
	case float64:
		if f, err := strconv.ParseFloat(word, 64); err == nil {
			return f, nil
		}
		return nil, wanted("a number")
	}
	return given, nil
}
