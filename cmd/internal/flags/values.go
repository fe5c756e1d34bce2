package flags

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// A value is a flag that reads its own text, in any letter case. The error of
// set completes "--flag must be ...".
type value struct {
	placeholder string
	shown       string // the default, for help
	set         func(word string) error
}

func (v *value) Type() string       { return v.placeholder }
func (v *value) String() string     { return v.shown }
func (v *value) Set(s string) error { return v.set(strings.ToLower(strings.TrimSpace(s))) }

// AddSwitch adds a flag that takes one of two words, of which off is the default.
func AddSwitch(c *cobra.Command, target *bool, name, off, on, usage string) {
	words := []string{off, on}
	c.Flags().Var(&value{off + "|" + on, off, func(word string) error {
		if !slices.Contains(words, word) {
			return errors.New(off + " or " + on)
		}
		*target = word == on
		return nil
	}}, name, usage)
	_ = c.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp))
}

var wholeNumber = regexp.MustCompile(`^\d+([,_]\d{3})*[km]?$`)

// Number reads 20000, 20,000, 20_000 or 20k.
func Number[N int | uint64](target *N, least, most N, shown string) pflag.Value {
	return &value{"N", shown, func(word string) error {
		wanted := fmt.Errorf("a whole number from %d to %d", least, most)
		if !wholeNumber.MatchString(word) {
			return wanted
		}
		digits := strings.NewReplacer(",", "", "_", "", "k", "000", "m", "000000").Replace(word)
		n, err := strconv.ParseUint(digits, 10, 64)
		if err != nil || n < uint64(least) || n > uint64(most) {
			return wanted
		}
		*target = N(n)
		return nil
	}}
}

func size(target *uint64) *value {
	return &value{"SIZE", "", func(word string) (err error) {
		// Less is surely a number whose unit was forgotten.
		*target, err = humanize.ParseBytes(word)
		if err != nil || *target < humanize.MByte || *target > math.MaxInt64 {
			return errors.New("a size of 1MB or more, such as 500MB or 2GB")
		}
		return nil
	}}
}

// duration reads 90s, 1h30m, or a bare number of seconds.
func duration(target *time.Duration) *value {
	return &value{"TIME", "", func(word string) (err error) {
		if _, err := strconv.ParseFloat(word, 64); err == nil {
			word += "s"
		}
		*target, err = time.ParseDuration(word)
		if err != nil || *target <= 0 {
			return errors.New("a length of time, such as 30s or 5m")
		}
		return nil
	}}
}

// Delay reads 5ms or 1s. With 0 every stall is too long, as it is with the least that Options.Delay can hold.
func Delay(target *time.Duration) pflag.Value {
	return &value{"TIME", "", func(word string) error {
		length, err := time.ParseDuration(word)
		if err != nil || length < 0 {
			return errors.New("a length of time with its unit, such as 5ms or 1s")
		}
		*target = max(length, time.Nanosecond)
		return nil
	}}
}

func shard(index, count *int) *value {
	return &value{"I/N", "", func(word string) error {
		left, right, _ := strings.Cut(word, "/")
		i, errI := strconv.Atoi(left)
		n, errN := strconv.Atoi(right)
		if errI != nil || errN != nil || i < 0 || i >= n {
			return errors.New("I/N with I from 0 to N-1, such as 0/4")
		}
		*index, *count = i, n
		return nil
	}}
}
