package suite

import (
	"regexp"
	"testing"
)

func TestRunTakesANameWithOrWithoutItsPackage(t *testing.T) {
	for pattern, want := range map[string]bool{"^TestGet$": true, `^\./cache::`: true, "^Get": false, "^$": false} {
		if got := Picks(regexp.MustCompile(pattern), "./cache::TestGet"); got != want {
			t.Errorf("%s: got %v", pattern, got)
		}
	}
}
