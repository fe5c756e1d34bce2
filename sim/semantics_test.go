package sim_test

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/ravel/ravel/explore"
	"github.com/ravel/ravel/internal/testenv"
	"github.com/ravel/ravel/sim/internal/simtest"
)

// parse reads a script: its tasks are separated by ";", and their calls by spaces.
//
//	Lock    a method of objects; TryLock logs y or n      a    logs the letter
//	0<7     sends 7 on channel 0                          <0   receives, and logs the value, or x if closed
//	x0      closes channel 0                              +2   sleeps 2 ticks
//	<0/+2/_ selects, and logs the value received, or else s, t or d for a send, a timeout or the default
func parse(source string) (tasks script) {
	for task := range strings.SplitSeq(source, ";") {
		tasks = append(tasks, func(w objects) {
			for call := range strings.FieldsSeq(task) {
				interpret(w, call)
			}
		})
	}
	return tasks
}

func digit(c byte) int { return int(c - '0') }

func interpret(w objects, call string) {
	switch {
	case strings.ContainsAny(call, "</"):
		interpretSelect(w, strings.Split(call, "/"))
	case len(call) == 1:
		w.log(call)
	case call[0] == '+':
		w.sleep(int64(digit(call[1])))
	case call[0] == 'x':
		w.close(digit(call[1]))
	case call != "TryLock":
		w.call(call)
	case w.tryLock():
		w.log("y")
		w.call("Unlock")
	default:
		w.log("n")
	}
}

func interpretSelect(w objects, words []string) {
	arms := make([]arm, len(words))
	for i, word := range words {
		switch word[0] {
		case '<':
			arms[i] = arm{kind: receives, channel: digit(word[1])}
		case '+':
			arms[i] = arm{kind: timesOut, ticks: int64(digit(word[1]))}
		case '_':
			arms[i] = arm{kind: defaults}
		default:
			arms[i] = arm{kind: sends, channel: digit(word[0]), value: digit(word[2])}
		}
	}
	switch i, value, ok := w.choose(arms...); {
	case ok:
		w.log(strconv.Itoa(value))
	case len(arms) > 1 || arms[i].kind == receives:
		w.log("sxtd"[arms[i].kind:][:1])
	}
}

// Each row has the whole set of outcomes, as Go's documents and source give it.
var goSemantics = []struct{ name, script, want string }{
	{"a rendezvous waits for the receiver", "0<1 a; b <0", "b1a | ba1"},
	{"a buffer does not", "1<1 a; b <1", "ab1 | b1a | ba1"},
	{"a full buffer blocks", "1<1 1<2 a; +1 b <1 +1 <1", "b1a2 | ba12"},
	{"values keep their order", "2<1 2<2 2<3; <2 <2 <2", "123"},
	{"senders are served in order", "+1 0<1; +2 0<2; +3 <0 <0", "12"},
	{"receivers are served in order", "+1 <1 a; +2 <1 b; +3 1<1 +1 1<2", "1a2b"},
	{"a waiting receiver is not robbed", "<1; +1 1<1 <1/_", "1d | d1"},
	{"a waiting sender refills the buffer", "1<1 1<2; +1 <1 1<3/_ <1", "1d2"},
	{"a closed channel drains", "2<1 x2 <2 <2", "1x"},
	{"close wakes every receiver", "<0; <0; x0", "xx"},
	{"close fails a waiting sender", "1<1 1<2 a; +1 x1 +1 <1 <1", "!1x"},
	{"a send races with close", "1<1 a; x1", "! | a"},
	{"close twice", "x0; x0", "!"},
	{"nobody receives", "0<1", "deadlock"},
	{"select tries every ready case", "1<1 2<2 <1/<2/_", "1 | 2"},
	{"select takes one case", "<0/<1; 0<1/+1; +2 1<2/_", "1ss | s1s"},
	{"a blocked select sends either value", "0<1/0<2; +1 <0", "1s | 2s | s1 | s2"},
	{"also into a buffer", "1<3 1<1/1<2 +1 <1; +1 <1", "3s1 | 3s2 | s31 | s32"},
	{"two polls never meet", "0<1/_; <0/_", "dd"},
	{"a poll meets one that waits", "0<1/_ x0; <0", "1s | dx | s1"},
	{"a select does not meet itself", "0<1/<0/+1", "t"},
	{"a send on a closed channel is ready", "x0 0<1/_", "!"},
	{"a tie with a timer", "<1/+2; +2 1<1", "1 | t"},
	{"the first timer wins", "+3/+1 a; +2 b", "tab"},
	{"a lock excludes", "Lock a b Unlock; Lock c d Unlock", "abcd | cdab"},
	{"a lock is not re-entrant", "Lock Lock", "deadlock"},
	{"another task may unlock", "Lock Lock a; +1 b Unlock", "ba"},
	{"a newcomer may barge", "Lock +2 Unlock Lock a Unlock; +1 Lock b Unlock", "ab | ba"},
	{"TryLock", "Lock a Unlock; TryLock", "an | ay | na | ya"},
	{"readers share", "RLock a +1 b RUnlock; RLock a +1 b RUnlock", "aabb"},
	{"a writer excludes", "WLock a b WUnlock; RLock c RUnlock; WLock c WUnlock", "abcc | cabc | ccab"},
	{"a waiting writer blocks new readers", "RLock +3 RUnlock; +1 WLock w WUnlock; +2 RLock r RUnlock", "wr"},
	{"waiting readers go before the next writer", "WLock +3 WUnlock; +1 WLock w WUnlock; +2 RLock r RUnlock", "rw"},
	{"a semaphore serves in order", "Acquire +3 Release Acquire c; +1 Acquire a Release; +2 Acquire b Release", "abc"},
	{"a release too many", "Release", "!"},
	{"a WaitGroup wakes all", "Add +2 a Done; +1 Wait b; +1 Wait b", "abb"},
	{"a Wait before the Add", "Add a Done; Wait b", "ab | ba"},
	{"a Done too many", "Done", "!"},
	{"a WaitGroup is reused too soon", "Add +2 Done Add +1 Done; +1 Wait a", "! | a"},
	{"a signal can be lost", "Lock Await a Unlock; Signal", "a | deadlock"},
	{"signals go in order", "Lock Await a Unlock; +1 Lock Await b Unlock; +2 Signal +1 c Signal", "acb"},
	{"a waiter needs the lock again", "Lock Await a Unlock; Lock Await a Unlock; +1 Lock Broadcast b Unlock", "baa"},
}

func TestObjectsHaveGosSemantics(t *testing.T) {
	testenv.Long(t)
	for _, c := range goSemantics {
		t.Run(c.name, func(t *testing.T) {
			equal(t, strings.Join(outcomesOf(t, c.script, 20), " | "), c.want)
		})
	}
}

// outcomesOf searches a script in every way, and runs it on real goroutines.
func outcomesOf(t *testing.T, source string, realRuns int) []string {
	tasks := parse(source)
	all := simtest.BothWays(t, tasks.program(), explore.Options{})
	within := func(what string, some, all []string) {
		if len(some) == 0 || slices.ContainsFunc(some, func(o string) bool { return !slices.Contains(all, o) }) {
			t.Errorf("%s: %s gave %q, which is not within %q", source, what, some, all)
		}
	}
	within("fifo", simtest.BothWays(t, tasks.program(), explore.Options{FIFO: true}), all)
	within("exact timers", all, simtest.Outcomes(simtest.Search(t, tasks.program(), explore.Options{AnyTimers: true})))
	// A check leaves out some orders, which must not hide a deadlock.
	if report, err := explore.Check(t.Context(), tasks.program(), explore.Options{Workers: 1, NoGraph: true}); err != nil {
		t.Error(err)
	} else if (report.Verdict == "proved") == slices.Contains(all, "deadlock") {
		t.Errorf("%s: the verdict is %s, but the outcomes are %q", source, report.Verdict, all)
	}
	if canRunForReal(source, all) {
		for range realRuns {
			within("real goroutines", []string{tasks.onGoroutines()}, all)
		}
	}
	return all
}

// Real goroutines cannot be freed from a deadlock, and the race detector objects to some of the misuses.
func canRunForReal(source string, outcomes []string) bool {
	racy := raceDetector && (strings.Contains(source, "x") || strings.Contains(source, "Add"))
	return !slices.Contains(outcomes, "deadlock") && !racy
}

func TestRandomScripts(t *testing.T) { tryRandomScripts(t, 0, 10) }

func TestManyRandomScripts(t *testing.T) {
	testenv.Slow(t)
	tryRandomScripts(t, 10, 200)
}

func tryRandomScripts(t *testing.T, first, end int) {
	phrases := []string{
		"0<1/+1", "1<2/_", "2<3/+2", "<0/+2", "<1/<0/+1", "<2/0<4/+1", "<1/_", "x1", "+1", "TryLock",
		"Lock +1 # Unlock", "Lock # Unlock", "RLock +1 # RUnlock", "WLock +1 # WUnlock", "Acquire +1 # Release",
	}
	scripts := rapid.Custom(func(t *rapid.T) (source string) {
		// Phrases that lie close together use the same objects.
		near := rapid.IntRange(0, len(phrases)-1).Draw(t, "near")
		for i, separator := range []string{" ", ";", " ", ";", ""} {
			phrase := phrases[(near+rapid.IntRange(0, 4).Draw(t, "offset"))%len(phrases)]
			source += strings.ReplaceAll(phrase, "#", fmt.Sprintf("%c", 'A'+i)) + separator
		}
		return source
	})
	ranForReal := 0
	for seed := first; seed < end; seed++ {
		if source := scripts.Example(seed); canRunForReal(source, outcomesOf(t, source, 10)) {
			ranForReal++
		}
	}
	if ranForReal < (end-first)/3 {
		t.Errorf("only %d of %d scripts ran on real goroutines", ranForReal, end-first)
	}
}
