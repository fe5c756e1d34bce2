package palette

import (
	"regexp"
	"testing"

	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/table"
)

func withTasks(places ...string) *table.Table {
	t := &table.Table{}
	for _, place := range places {
		t.Setup.Tasks = append(t.Setup.Tasks, model.Task{Place: place})
	}
	return t
}

func TestADeeperTreeKeepsTheColoursAtItsTop(t *testing.T) {
	deep := For(withTasks("1.1.1", "1.2", "1.1", "1", "1.1.2"))
	for place, colour := range For(withTasks("1", "1.1", "1.2")) {
		if deep.Of(place) != colour {
			t.Errorf("%s changed from %s to %s", place, colour, deep.Of(place))
		}
	}
}

func TestColoursAreDistinct(t *testing.T) {
	valid, seen := regexp.MustCompile(`^#[0-9a-f]{6}$`), map[string]bool{Clock: true, Mark: true, Open: true}
	for n := range 200 {
		if colour := Nth(n); seen[colour] || !valid.MatchString(colour) {
			t.Errorf("colour %d is %s", n, colour)
		}
		seen[Nth(n)] = true
	}
}
