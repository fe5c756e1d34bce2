package narrate

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/ravel/ravel/internal/lang/golang/guest/hook"
	"github.com/ravel/ravel/internal/lang/golang/guest/wire"
	"github.com/ravel/ravel/internal/lang/golang/host/process"
	"github.com/ravel/ravel/internal/planned"
)

// A call is an operation, with the place in the user's code that stands for it.
type call struct {
	*wire.Call
	at process.Site
}

// call returns what a task waits to do. A goroutine that is wholly in a library's
// code has no line of the user's, and takes that of the statement that started it.
func (n *Narrator) call(task int32) call {
	c := call{Call: &n.run.Calls[n.waiting[task]]}
	c.at = n.run.Sites[c.Site]
	origin := n.run.Sites[n.run.Tasks[task].Site]
	switch {
	case n.own(&c.at) || !n.own(&origin):
	case strings.HasPrefix(c.at.Callee, "sync.(*WaitGroup).Go."):
		c.at = origin
	default:
		c.at = process.Site{File: origin.File, Line: origin.Line, Callee: cmp.Or(c.at.Function, c.at.Callee)}
	}
	return c
}

func (n *Narrator) own(at *process.Site) bool {
	within, ok := strings.CutPrefix(at.File, n.program.Module)
	return ok && !strings.HasPrefix(strings.TrimPrefix(within, "/"), "vendor/")
}

// A phrase has the words for an operation. In each, @ stands for the object, # for a number, ~ for a duration, and
// ^ for the function that the user's code calls.
type phrase struct {
	does, inVain, waits string
	noun                string // for an object that has no name in the user's code
}

func phraseOf(op hook.Op) phrase {
	const lock, cond, group, atomic = "a lock", "a Cond", "a WaitGroup", "an atomic"
	return map[hook.Op]phrase{
		hook.Start: {does: "begins"}, hook.Fire: {does: "begins, as its timer fires"},
		hook.Close: {does: "closes @", noun: "a channel"}, hook.Len: {does: "reads the length of @", noun: "a channel"},
		hook.Cancel:     {does: "cancels @", inVain: "finds @ cancelled already", noun: "a context"},
		hook.ContextErr: {does: "asks whether @ is cancelled", noun: "a context"},

		hook.Lock:    {does: "locks @", waits: "waits to lock @", noun: lock},
		hook.Unlock:  {does: "unlocks @", noun: lock},
		hook.TryLock: {does: "locks @", inVain: "fails to lock @", noun: lock},

		hook.ReadLock:     {does: "read-locks @", waits: "waits to read-lock @", noun: lock},
		hook.ReadUnlock:   {does: "read-unlocks @", noun: lock},
		hook.TryReadLock:  {does: "read-locks @", inVain: "fails to read-lock @", noun: lock},
		hook.WriteAsk:     {does: "asks to lock @", waits: "waits to lock @", noun: lock},
		hook.WriteLock:    {does: "locks @", waits: "waits to lock @", noun: lock},
		hook.WriteUnlock:  {does: "unlocks @", noun: lock},
		hook.TryWriteLock: {does: "locks @", inVain: "fails to lock @", noun: lock},

		hook.CondJoin: {does: "starts to wait on @", noun: cond},
		hook.CondWake: {does: "is woken on @", waits: "waits for a signal on @", noun: cond},
		hook.Signal:   {does: "signals @", noun: cond}, hook.Broadcast: {does: "broadcasts on @", noun: cond},

		hook.GroupAdd:  {does: "adds # to @", noun: group},
		hook.GroupWait: {does: "finds @ at zero", waits: "waits for @ to reach zero", noun: group},
		hook.Once:      {does: "is first at @", inVain: "finds @ done", waits: "waits for @ to be done", noun: "a Once"},

		hook.Load: {does: "loads @", noun: atomic}, hook.Store: {does: "stores to @", noun: atomic},
		hook.Update:         {does: "updates @", noun: atomic},
		hook.Swap:           {does: "swaps @", inVain: "swaps @ for the same value", noun: atomic},
		hook.CompareAndSwap: {does: "compares and swaps @", inVain: "fails to compare and swap @", noun: atomic},
		hook.MapRead:        {does: "reads @", noun: "a sync.Map"}, hook.MapWrite: {does: "writes @", noun: "a sync.Map"},

		hook.Yield: {does: "yields"}, hook.Sleep: {does: "has slept for ~", waits: "sleeps for ~"},
		hook.StopTimer: {does: "stops @", noun: "a timer"}, hook.ResetTimer: {does: "resets @ to ~", noun: "a timer"},

		hook.Exit: {does: "exits"}, hook.Print: {does: "prints"}, hook.Log: {does: "logs"},
		hook.TestLog: {does: "logs"}, hook.TestEnd: {does: "finishes the test"},
		hook.ReadFile:   {does: "reads from the file system"},
		hook.WriteFile:  {does: "writes to the file system", waits: "waits for a lock on a file"},
		hook.SharedRead: {does: "calls ^"}, hook.SharedWrite: {does: "calls ^"},
		hook.CountGoroutines: {does: "counts the goroutines"}, hook.Birth: {does: "comes to a go statement"}, hook.End: {does: "returns"},
		hook.BubbleRun:  {does: "sees its synctest bubble end", waits: "waits for its synctest bubble to end"},
		hook.BubbleWait: {does: "finds the others at rest", waits: "waits for the others to come to rest"},
	}[op]
}

func isChannelOperation(c call) bool {
	return c.Op == hook.Send || c.Op == hook.Receive || c.Op == hook.Select
}

// does words a call that was made, by the given case.
func (n *Narrator) does(c call, kase int32, inVain bool) string {
	switch p := c.phrase(); {
	case inTesting(c):
		return "goes on with the test"
	case isChannelOperation(c) && kase == planned.NoCase:
		return n.within(c, "finds no case ready")
	case isChannelOperation(c) && kase < c.Sends:
		return n.within(c, "sends on "+n.channel(c, kase))
	case isChannelOperation(c):
		return n.within(c, "receives from "+n.channel(c, kase))
	case c.Op == hook.ReadFile && c.Amount == hook.Closes:
		return "closes a file"
	case c.Op == hook.ReadFile || c.Op == hook.WriteFile:
		return n.within(c, p.does)
	case c.Op == hook.GroupAdd && c.Amount == -1:
		return n.fill(c, "is done with @", p.noun)
	case inVain:
		return n.fill(c, p.inVain, p.noun)
	default:
		return n.fill(c, p.does, p.noun)
	}
}

// waits words a call that cannot be made yet.
func (n *Narrator) waits(c call) string {
	switch p := c.phrase(); {
	case c.Spins:
		return "spins in a loop until something that it reads changes"
	case c.Library != 0:
		return n.waitsInLibrary(c)
	case inTesting(c):
		return "waits for another part of the test"
	case !isChannelOperation(c):
		return n.fill(c, cmp.Or(p.waits, "waits for time to pass"), p.noun)
	case c.Cases == 0:
		return "waits for ever in an empty select"
	}
	var cases []string
	for kase := range c.Cases {
		if kase < c.Sends {
			cases = append(cases, "to send on "+n.channel(c, kase))
		} else { // the compiler lists these backwards
			cases = append(cases, "to receive from "+n.channel(c, c.Cases-1-kase+c.Sends))
		}
	}
	if !c.at.Direct { // a library's channels have no names, and would all read the same
		cases = slices.Compact(cases)
	}
	return n.within(c, "waits "+strings.Join(cases, " or "))
}

func inTesting(c call) bool {
	return c.Op == hook.Receive && strings.HasPrefix(c.at.Callee, "testing")
}

func (n *Narrator) channel(c call, kase int32) string {
	name := ""
	if at := &c.at; at.Direct {
		name = n.sources.file(at.File).channel(at.Line, int(kase), int(c.Cases), kase < c.Sends)
	}
	if c.Nil>>kase&1 != 0 {
		return cmp.Or(name, "a channel") + " (nil)"
	}
	return cmp.Or(name, "a channel")
}

func (n *Narrator) fill(c call, words, noun string) string {
	at, name := &c.at, ""
	called, method := lastName(at.Callee), strings.Contains(at.Callee, ").")
	switch c.Op {
	case hook.Close:
		called = "close"
	case hook.Len:
		called = "len"
	}
	if at.Direct || c.callsDescriptor() || at.Callee == "context.(*cancelCtx).Err" {
		name = object(n.sources.file(at.File).call(at.Line, called), method)
	}
	if name != "" && c.Op >= hook.Lock && c.Op <= hook.TryWriteLock && at.Callee == "sync.(*Cond).Wait" {
		name += ".L"
	}
	words = strings.NewReplacer(
		"@", cmp.Or(name, noun), "#", fmt.Sprint(c.Amount), "~", time.Duration(c.Amount).String(), "^", n.callee(at),
	).Replace(words)
	if name != "" || noun == "" {
		return words
	}
	return n.within(c, words)
}

// within adds the library function in which an operation happens.
func (n *Narrator) within(c call, words string) string {
	at := &c.at
	switch {
	case at.Direct, at.Callee == "", c.Op == hook.Start, strings.HasPrefix(at.Callee, "testing."), strings.HasPrefix(at.Callee, deadlineFunction):
		return words
	case strings.HasPrefix(at.Callee, "runtime."):
		return words + " in a deferred call"
	}
	return words + " in " + n.callee(at)
}

// callee returns the function that the user's code calls at a site, as it is written there.
func (n *Narrator) callee(at *process.Site) string {
	called := closureEnd.ReplaceAllString(FunctionName(at.Callee), "")
	if found := n.sources.file(at.File).call(at.Line, lastName(called)); found != nil {
		return show(found.Fun)
	}
	return called
}

// deadlineFunction starts the name of the function that cancels a context when its time is up.
const deadlineFunction = "context.WithDeadlineCause.func"

func lastName(function string) string { return function[strings.LastIndexByte(function, '.')+1:] }

var decoration = regexp.MustCompile(`[(*)]|\[.*\]|-fm$|-range\d+`)

// FunctionName shortens "example.com/p.(*T).run.func1" to "p.T.run.func1".
func FunctionName(function string) string {
	function = decoration.ReplaceAllString(function, "") // first, as type arguments may have paths of their own
	return function[strings.LastIndexByte(function, '/')+1:]
}

// localName also drops the package. Of a closure's name it keeps the function that
// it is written in, and not those that this was inlined into.
func localName(function string) string {
	parts := strings.Split(FunctionName(function), ".")[1:]
	closure := len(parts)
	for closure > 0 && closureSuffix.MatchString(parts[closure-1]) {
		closure--
	}
	if closure < len(parts) && closure > 0 {
		parts = parts[closure-1:]
	}
	return strings.Join(parts, ".")
}

var (
	closureSuffix = regexp.MustCompile(`^(func|gowrap|deferwrap)?\d+$`)
	closureEnd    = regexp.MustCompile(`(\.(func|gowrap|deferwrap)?\d+)+$`)
)

// Where returns "file.go:12", or "" for a site that is not in the user's code.
func Where(at *process.Site) string {
	if at.File == "" {
		return ""
	}
	return fmt.Sprintf("%s:%d", filepath.Base(at.File), at.Line)
}
