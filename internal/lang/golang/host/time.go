package host

import (
	"fmt"
	"time"

	"github.com/ravel/ravel/internal/hash"
	"github.com/ravel/ravel/internal/lang/golang/guest/wire"
	"github.com/ravel/ravel/internal/lang/golang/narrate"
	"github.com/ravel/ravel/internal/model"
)

// startOfTime returns what the clock shows at first, in nanoseconds since 1970. At a round time,
// a program's whole seconds, days and years would all begin at once.
func startOfTime(v model.Variation) int64 {
	const timeOfDay = 10*time.Hour + 24*time.Minute + 36437*time.Millisecond
	day := time.Date(2026, time.June, 17, 0, 0, 0, 0, time.UTC)
	if v.Date != 0 {
		day = time.Unix(0, 0).UTC().AddDate(0, 0, int(v.Date))
	}
	start := day.Add(timeOfDay + v.Phase)
	if v.Phase != 0 {
		start = justBeforeTurn(start, hash.Join(uint64(v.Phase), 0))
	}
	return start.UnixNano()
}

// justBeforeTurn moves a time on to shortly before the next minute or day begins. A test lasts for
// moments, so from an arbitrary time it would hardly ever see even the second change.
func justBeforeTurn(t time.Time, random uint64) time.Time {
	unit := [...]time.Duration{time.Minute, 24 * time.Hour}[random%2]
	lead := 500 * time.Nanosecond << (random / 2 % 21) // up to half a second
	return t.Truncate(unit).Add(unit - lead)
}

// narrated returns the program as a narrator is to know it.
func (m *Model) narrated() narrate.Program {
	program := m.program
	if m.config.Variation.Phase != 0 {
		program.VariedStart = time.Unix(0, m.config.Start)
	}
	return program
}

// observeTime adds what the runs so far have done with time. The caller holds the mutex.
func (m *Model) observeTime(seen *model.Observation) {
	seen.MayStall = m.notes[wire.SetDeadline] != nil || m.notes[wire.RacedToClock] != nil
	var assumes string
	switch {
	case m.notes[wire.SetDeadline] == nil && m.notes[wire.SetGuard] == nil:
	case m.config.AnyTimers:
		assumes = "any timer may fire at any step (--timers any)"
	case !seen.MayStall: // otherwise the search of stalls says this
		assumes = fmt.Sprintf("no stall overtakes a timer of %v or more that a test file made", model.Guard)
	}
	seen.Notes = append(seen.Notes, model.Notes(model.Assumption, assumes)...)
}
