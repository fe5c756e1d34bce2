package search_test

import (
	"maps"
	"math/rand/v2"
	"strconv"
	"testing"
	"time"

	"github.com/ravel/ravel/explore/internal/search"
	"github.com/ravel/ravel/internal/lang/golang/guest/wire"
	"github.com/ravel/ravel/internal/model"
)

// meetingScript has selects on unbuffered channels, most of which also wait for a channel that some goroutine closes.
func meetingScript(seed int) script {
	random := rand.New(rand.NewPCG(uint64(seed), 0))
	const send, receive, done = 1, 4, 16 // as the interpreter numbers the cases
	s := script{Second: time.Second, Goroutines: make([][]op, 3)}
	for i := range s.Goroutines {
		for range 1 + random.IntN(2) {
			o := op{Kind: []string{"select", "select", "select", "poll", "close", "cancel"}[random.IntN(6)], B: random.IntN(2)}
			o.A = []int{send, receive, send | 2*receive, 2*send | receive}[random.IntN(4)]
			if random.IntN(5) > 0 {
				o.A |= done
			}
			s.Goroutines[i] = append(s.Goroutines[i], o)
		}
	}
	closer := &s.Goroutines[random.IntN(3)]
	at := random.IntN(len(*closer))
	*closer = append((*closer)[:at:at], append([]op{{Kind: "close"}}, (*closer)[at:]...)...)
	return s
}

// bufferScript has selects on an unbuffered channel that also use a buffered one or a timer, which others fill and empty.
func bufferScript(seed int) script {
	random := rand.New(rand.NewPCG(uint64(seed), 1))
	const send, put, receive, take = 1, 2, 4, 8 // as the interpreter numbers the cases
	s := script{Second: time.Second, Buffers: [2]int{0, random.IntN(3)}, Goroutines: make([][]op, 3)}
	for i := range s.Goroutines {
		for range random.IntN(2) + i/2 {
			kind := []string{"send", "send", "receive", "receive", "sleep"}[random.IntN(5)]
			s.Goroutines[i] = append(s.Goroutines[i], op{Kind: kind, A: 1})
		}
		if i == 2 && random.IntN(2) == 0 {
			continue
		}
		o := op{Kind: []string{"select", "select", "select", "poll"}[random.IntN(4)], B: 2 * (random.IntN(4) / 3)}
		o.A = []int{send, receive, send << (2 * random.IntN(2))}[i] | []int{put, take}[random.IntN(2)]
		s.Goroutines[i] = append(s.Goroutines[i], o)
	}
	return s
}

// The searches must agree under the exact rule for meetings, and that rule must be learned wherever it changes an outcome.
func TestGoMeetingsKeepEveryOutcome(t *testing.T) {
	program, spared := interpreter(t), 0
	tried := []script{meetingScript(11), meetingScript(14)} // each has an outcome for which a close must be tried before a select
	for i := range *scripts / 30 {
		tried = append(tried, meetingScript(*firstScript+i), bufferScript(*firstScript+i))
	}
	exact := search.Mode{Recorded: true, Variation: model.Variation{Points: strconv.Itoa(int(wire.Meetings))}}
	for seed, s := range tried {
		always := compareSearches(t, program, seed, s, exact)
		learned := compareSearches(t, program, seed, s, search.Mode{})
		if always == nil || learned == nil {
			continue
		}
		if !maps.Equal(always.reduced, learned.reduced) {
			t.Errorf("script %d: by the exact rule it has %v, and otherwise %v\n%s", seed, always.reduced, learned.reduced, always.script)
		}
		if learned.runs < always.runs {
			spared++
		}
	}
	if spared == 0 {
		t.Error("no script was searched more cheaply without the exact rule")
	}
}
