package narrate

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/ravel/ravel/internal/lang/golang/guest/wire"
	"github.com/ravel/ravel/internal/lang/golang/host/process"
	"github.com/ravel/ravel/internal/lang/golang/narrate/racereport"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/secret"
	"github.com/ravel/ravel/internal/text"
)

// Outcome says how the run ended. It is zero if all options were asleep.
func (n *Narrator) Outcome() model.Outcome {
	outcome := n.ending()
	if outcome.Kind == model.Failed || outcome.Kind == model.Deadlock {
		outcome.Stall = time.Duration(n.run.Stall)
	}
	return outcome
}

func (n *Narrator) ending() model.Outcome {
	switch run := n.run; run.End {
	case wire.Returned:
		return model.Outcome{Kind: model.Returned, Value: n.output()}
	case wire.Failed:
		return model.Outcome{Kind: model.Failed, Cause: model.Assertion, Value: n.failure()}
	case wire.Panicked:
		return model.Outcome{Kind: model.Failed, Cause: model.Panic, Value: n.failure()}
	case wire.Raced:
		return model.Outcome{Kind: model.Failed, Cause: model.Race, Value: model.RacePrefix + n.race()}
	case wire.Deadlock:
		if run.InBubble {
			return model.Outcome{Kind: model.Deadlock, Cause: model.Stuck, Value: run.String(run.Message)}
		}
		return model.Outcome{Kind: model.Deadlock}
	case wire.Stalled:
		stuck := n.program.Root + " is stuck: other goroutines went on long after this, and it never moved"
		return model.Outcome{Kind: model.Deadlock, Cause: model.Stuck, Value: stuck}
	case wire.Leaked, wire.Lingered:
		return model.Outcome{Kind: model.Deadlock, Cause: model.Leak, Value: n.leak()}
	case wire.Cut:
		return model.Outcome{Kind: model.Limit}
	}
	return model.Outcome{}
}

// Signature tells apart the failures that the same steps can end in, as two orders of a data race do. It leaves out
// a test's own message, which may name a temporary folder or something else that differs each time.
func (n *Narrator) Signature() string {
	signature := fmt.Sprint(n.run.End)
	if n.run.End == wire.Raced {
		return signature + n.race()
	}
	for _, frame := range n.frames() {
		signature += Where(&frame)
	}
	return signature
}

func (n *Narrator) output() string {
	if n.program.Test {
		return ""
	}
	var printed strings.Builder
	printed.WriteString(n.run.String(n.run.Output))
	for _, effect := range n.run.Effects {
		printed.WriteString(n.run.String(effect.Output))
	}
	return strings.TrimSuffix(secret.Mask(printed.String()), "\n")
}

var (
	address    = regexp.MustCompile(`\b0x[0-9a-f]{8,}\b`)
	blankSpace = regexp.MustCompile(`\s*\n\s*|\s*\t\s*`)
	logTime    = regexp.MustCompile(`^[\d/]{10} [\d:.]{8,} `)
	// Testify repeats the place and the test's name, and adds a diff that cannot be read on one line.
	testifyExtras = regexp.MustCompile(`(?s:Error Trace:.*?Error:)|\tDiff:\n(?:\s*\t +\t.*\n)*|(?m:^) *\tTest: +\t.*`)
)

// failure returns the message on one line, without the addresses that differ from run to run.
func (n *Narrator) failure() string {
	message := strings.TrimSpace(testifyExtras.ReplaceAllString(n.run.String(n.run.Message), ""))
	message = address.ReplaceAllString(blankSpace.ReplaceAllString(message, " "), "0x…")
	if !n.run.Exited {
		return cmp.Or(message, "the test called Fail")
	}
	status := fmt.Sprintf("exit status %d", n.run.Status)
	if output := n.output(); output != "" {
		status += " after printing " + output
	}
	if message != "" { // it is the last line on standard error, such as that of log.Fatal
		status += ": " + logTime.ReplaceAllString(message, "")
	}
	return status
}

// Refusal says what the program did that cannot be explored, and where.
func (n *Narrator) Refusal() string {
	refusal := strings.TrimSpace(n.run.String(n.run.Message))
	if at := n.innermost(n.frames()); at.File != "" {
		if at.Line == 1 { // the compiler gives an empty loop no line of its own
			at.Line = cmp.Or(n.sources.file(at.File).emptyLoop(localName(at.Function)), 1)
		}
		refusal += ", at " + Where(&at)
	}
	return refusal + n.stage()
}

var bootFunction = regexp.MustCompile(`\.(TestMain|init)(\.\d+)?$`)

// stage says whether a run that never came to its test was in init or in TestMain.
func (n *Narrator) stage() string {
	for _, f := range n.frames() {
		if match := bootFunction.FindStringSubmatch(f.Function); match != nil && n.run.Booting {
			return ", in " + match[1]
		}
	}
	return ""
}

func (n *Narrator) frames() (frames []process.Site) {
	for _, id := range n.run.Traceback {
		frames = append(frames, n.run.Sites[id])
	}
	return frames
}

// innermost prefers a frame of the user's module, and then one outside the standard library.
func (n *Narrator) innermost(frames []process.Site) process.Site {
	for _, wanted := range []func(process.Site) bool{
		func(f process.Site) bool { return n.own(&f) },
		func(f process.Site) bool { return !strings.HasPrefix(f.File, n.program.Standard) },
		func(process.Site) bool { return true },
	} {
		if at := slices.IndexFunc(frames, wanted); at >= 0 {
			return frames[at]
		}
	}
	return process.Site{}
}

// leakers returns the tasks that have outlived the test, in the order of their places.
func (n *Narrator) leakers() (tasks []int32) {
	for i, t := range n.run.Tasks {
		if i > 0 && t.Ended == 0 && !t.EndsLater && !t.Daemon {
			tasks = append(tasks, int32(i))
		}
	}
	slices.SortFunc(tasks, func(a, b int32) int { return model.ComparePlaces(n.Place(a), n.Place(b)) })
	return tasks
}

func (n *Narrator) leak() string {
	tasks := n.leakers()
	if len(tasks) == 0 {
		return "goroutine leak: new goroutines keep starting after the test has returned"
	}
	first := &n.run.Tasks[tasks[0]]
	who, _, _ := strings.Cut(n.name(tasks[0]), "#")
	if where := Where(&n.run.Sites[first.Site]); where != "" {
		who += ", started at " + where + n.subtest(tasks[0]) + ","
	}
	how := "is blocked for ever after the test has returned"
	if n.run.End == wire.Lingered {
		how = "is still there long after the test has returned"
	}
	if len(tasks) > 1 {
		how += ", along with " + text.Count(len(tasks)-1, "other")
	}
	return "goroutine leak: " + who + " " + how
}

// subtest says in which subtest a task was started, if in one.
func (n *Narrator) subtest(task int32) string {
	for ; task != 0; task = n.run.Tasks[task].Parent {
		if label := n.run.String(n.run.Tasks[task].Label); strings.Contains(label, "/") {
			return " in " + label
		}
	}
	return ""
}

// excuse returns the flag that would allow a leak.
func (n *Narrator) excuse() string {
	if n.run.End != wire.Leaked && n.run.End != wire.Lingered || len(n.leakers()) == 0 {
		return ""
	}
	var patterns []string
	for _, task := range n.leakers() {
		function := n.run.Sites[n.run.Tasks[task].Function].Function
		patterns = append(patterns, regexp.QuoteMeta(function[strings.LastIndexByte(function, '/')+1:])+"$")
	}
	slices.Sort(patterns)
	return "--allow-leak " + text.ShellWord(strings.Join(slices.Compact(patterns), "|"))
}

// A side is one of the two accesses of a data race.
type side struct {
	what   string
	frames []process.Site
}

func (n *Narrator) sides() (sides []side) {
	for _, access := range racereport.Parse(n.run.Stderr) {
		s := side{what: accessName(access)}
		for _, f := range access.Frames {
			s.frames = append(s.frames, process.Site{Function: f.Function, File: f.File, Line: f.Line})
		}
		sides = append(sides, s)
	}
	slices.SortFunc(sides, func(a, b side) int {
		x, y := n.innermost(a.frames), n.innermost(b.frames)
		return cmp.Or(cmp.Compare(x.File, y.File), cmp.Compare(x.Line, y.Line), cmp.Compare(a.what, b.what))
	})
	return sides
}

// accessName says what an access was, in the terms of the program.
func accessName(access racereport.Access) string {
	var innermost string
	if len(access.Frames) > 0 {
		innermost = access.Frames[0].Function
	}
	// The scheduler shows the detector a Wait as a write, and an Add from zero as a read.
	const scheduler = "runtime.ravelTouch"
	switch {
	case innermost == scheduler && access.Verb == "write":
		return "a WaitGroup's Wait"
	case innermost == scheduler:
		return "a WaitGroup's first Add"
	case innermost == "runtime.closechan":
		return "a close"
	case innermost == "runtime.chansend":
		return "a send"
	case strings.HasPrefix(access.Verb, "atomic"):
		return "an " + access.Verb
	}
	return "a " + access.Verb
}

func (n *Narrator) race() string {
	var words []string
	for _, s := range n.sides() {
		at := n.innermost(s.frames)
		words = append(words, s.what+" at "+cmp.Or(Where(&at), "an unknown line"))
	}
	return cmp.Or(strings.Join(words, " and "), "two accesses") + " have no order"
}

func (n *Narrator) traceback() (lines []string) {
	if n.run.End != wire.Raced {
		return n.frameLines(n.frames(), "")
	}
	for _, s := range n.sides() {
		lines = append(append(lines, s.what+":"), n.frameLines(s.frames, "  ")...)
	}
	return lines
}

// frameLines lists the innermost frames outside the standard library, outermost first.
func (n *Narrator) frameLines(frames []process.Site, indent string) (lines []string) {
	const most = 6
	frames = slices.DeleteFunc(slices.Clone(frames), func(f process.Site) bool {
		return strings.HasPrefix(f.File, n.program.Standard) || f.File == "<autogenerated>"
	})
	if len(frames) > 1 { // the compiler's wrapper for a go statement tells something only when it is all there is
		frames = slices.DeleteFunc(frames, func(f process.Site) bool { return strings.Contains(f.Function, ".gowrap") })
	}
	if at := slices.Index(frames, n.innermost(frames)); at > 0 && n.run.End == wire.Failed {
		frames = frames[at:] // leave out the frames of an assertion library
	}
	for _, f := range slices.Backward(frames[:min(len(frames), most)]) {
		lines = append(lines, fmt.Sprintf("%s%s in %s: %s", indent, Where(&f), localName(f.Function), n.sources.file(f.File).line(f.Line)))
	}
	return lines
}

// Busy returns the line at which a run that was cut took most of its last steps.
func (n *Narrator) Busy() string {
	const recent = 500
	counts, most := map[int32]int{}, int32(0)
	for _, c := range n.run.Calls[max(len(n.run.Calls)-recent, 0):] {
		if counts[c.Site]++; n.run.Sites[c.Site].File != "" && (most == 0 || counts[c.Site] > counts[most]) {
			most = c.Site
		}
	}
	return Where(&n.run.Sites[most])
}
