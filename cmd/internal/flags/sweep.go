package flags

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
)

const maxSweepValues = 1000

// A Sweep is the flag --sweep: a parameter, and the values to give it.
type Sweep struct {
	Parameter string
	Values    []int
}

var sweepForm = regexp.MustCompile(`^\s*([^\s=,]+)\s*=\s*(-?\d{1,9})\s*\.\.\s*(-?\d{1,9})\s*$`)

// Type implements pflag.Value.
func (s *Sweep) Type() string { return "NAME=A..B" }

func (s *Sweep) String() string { return "" }

// Set implements pflag.Value.
func (s *Sweep) Set(given string) error {
	parts := sweepForm.FindStringSubmatch(given)
	if parts == nil {
		return errors.New("a parameter and a range, such as n=2..5")
	}
	low, _ := strconv.Atoi(parts[2])
	high, _ := strconv.Atoi(parts[3])
	if high < low || high-low >= maxSweepValues {
		return fmt.Errorf("a rising range of at most %d values", maxSweepValues)
	}
	*s = Sweep{Parameter: parts[1]}
	for value := low; value <= high; value++ {
		s.Values = append(s.Values, value)
	}
	return nil
}
