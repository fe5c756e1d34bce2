package golang

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/ravel/ravel/internal/lang/golang/build"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/text"
)

// ownFlags are what the "//ravel:" comments above some tests ask for.
type ownFlags struct {
	allowLeak []string
	timeout   time.Duration
	err       error // a skip, or a directive that is wrong
}

func (o *ownFlags) read(test build.Test) {
	for _, directive := range test.Directives {
		if err := o.set(directive); err != nil {
			o.err = fmt.Errorf("//ravel:%s, above %s:%d: %w", directive, filepath.Base(test.File), test.Line, err)
			return
		}
	}
}

func (o *ownFlags) set(directive string) error {
	name, value, _ := strings.Cut(strings.ReplaceAll(directive, "\t", " "), " ")
	value = strings.TrimSpace(value)
	switch strings.ToLower(name) {
	case "skip":
		o.err = model.Skipped(cmp.Or(value, "//ravel:skip"))
	case "allow-leak":
		if _, err := regexp.Compile(value); err != nil || value == "" {
			return errors.New("it needs a regular expression")
		}
		o.allowLeak = append(o.allowLeak, value)
	case "timeout":
		timeout, err := time.ParseDuration(value)
		if err != nil || timeout <= 0 {
			return errors.New("it needs a length of time, such as 30s")
		}
		o.timeout = max(o.timeout, timeout)
	default:
		return fmt.Errorf("there is no such directive%s", text.Suggest(name, []string{"skip", "allow-leak", "timeout"}))
	}
	return nil
}
