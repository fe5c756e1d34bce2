package suite

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/spf13/pflag"

	"github.com/ravel/ravel/internal/model"
)

// A Filter is the flags --run and --skip.
type Filter struct{ run, skip *regexp.Regexp }

// AddFlags adds them.
func (f *Filter) AddFlags(set *pflag.FlagSet) {
	add := func(target **regexp.Regexp, name, usage string) {
		set.Func(name, usage, func(pattern string) (err error) {
			if *target, err = regexp.Compile(pattern); err != nil {
				return errors.New("a regular expression")
			}
			return nil
		})
	}
	add(&f.run, "run", "take only the tests whose names match `REGEXP`")
	add(&f.skip, "skip", "leave out the tests whose names match `REGEXP`")
}

// String returns the flags that were given, or "".
func (f Filter) String() string {
	var flags []string
	if f.run != nil {
		flags = append(flags, fmt.Sprintf("--run %q", f.run))
	}
	if f.skip != nil {
		flags = append(flags, fmt.Sprintf("--skip %q", f.skip))
	}
	return strings.Join(flags, " ")
}

// Takes reports whether a test is to be checked. A package that does not build may have any test, so --run takes it.
func (f Filter) Takes(t model.Test) bool {
	if f.skip != nil && f.skip.String() != "" && matches(f.skip, t.Name) {
		return false
	}
	return f.run == nil || t.Broken || matches(f.run, t.Name)
}

// repeat tells apart the tests of a Go package that have one function's name.
var repeat = regexp.MustCompile(`(#\d+)?(@\d+)?$`)

// matches also tries the name without its file or package, so that ^TestGet$ means what it does to go test.
func matches(pattern *regexp.Regexp, name string) bool {
	_, short, isTest := strings.Cut(name, "::")
	return pattern.MatchString(name) || isTest && (pattern.MatchString(short) || pattern.MatchString(repeat.ReplaceAllString(short, "")))
}

// Shard returns one of some parts of a list. Neighbours, which tend to take equally long, go to different parts.
func Shard[T any](list []T, part, parts int) (taken []T) {
	for i := part; i < len(list); i += parts {
		taken = append(taken, list[i])
	}
	return taken
}
