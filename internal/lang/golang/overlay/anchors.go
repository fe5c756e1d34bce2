package overlay

import (
	"fmt"
	"maps"
	"regexp"
	"strings"
)

// edits returns how each file under GOROOT/src is changed.
func edits(release string) map[string]edit {
	table := runtimeEdits()
	for _, more := range []map[string]edit{syncEdits(), atomicEdits(), randomEdits(release), outsideEdits(), testingEdits()} {
		maps.Copy(table, more)
	}
	return table
}

// on is the code that tells the scheduler of an operation on an object.
func on(op, object string) string { return with(op, object, "0") }

func with(op, object, number string) string {
	return fmt.Sprintf("hook.Call(hook.%s, raw.Pointer(%s), nil, uint64(%s), 0)", op, object, number)
}

func plain(op string) string { return "hook.Call(hook." + op + ", nil, nil, 0, 0)" }

func refuse(what string) string {
	return fmt.Sprintf("{ what := %q; %s }", what, on("Refuse", "&what"))
}

// inRuntime is an edit whose code calls the scheduler from within package runtime.
func inRuntime(edits ...edit) edit {
	return all(append(edits, func(source string) (string, error) {
		return strings.ReplaceAll(source, "hook.Call(", "ravelCall("), nil
	})...)
}

func runtimeEdits() map[string]edit {
	const leave = "defer ravelLeave()()"
	return map[string]edit{
		"runtime/runtime2.go": rewrite(`(?m)^\tbubble +\*synctestBubble$`, "$0; ravel bool; ravelContext uintptr"),
		"runtime/proc.go": all(
			rewrite(`(?m)^\tgcenable\(\)$`, "$0; startingStackSize = ravelStack; ravelStart()"),
			before("fn := main_main", "ravelMain(main_main)"),
			enter("newproc", "if ravelGo(fn, sys.GetCallerPC()) { return }"),
			before("newg.bubble = callergp.bubble", "newg.ravel = callergp.ravel"),
			enter("goexit1", "ravelReturn()"),
			enter("gdestroy", "gp.ravel = false"),
			enter("goready", "if ravelHolds(gp) { return }"),
			rewrite(`\bGosched\(\)`, "ravelGosched()"),
			// Stacks that move, and preemption, would change what a task's stack holds from run to run.
			rewrite(`malg\(stackMin\)`, "malg(ravelStack)"),
			rewrite(`const forcePreemptNS = .*`, "const forcePreemptNS, ravelStack = 2000 * 1000 * 1000, 64 << 10"),
		),
		// Leak detectors that read all stacks must see neither the scheduler nor the main goroutine, which only waits.
		"runtime/traceback.go": all(
			enter("isSystemGoroutine", "if gp.goid == 1 && !fixed { return true }"),
			enter("showfuncinfo", `if stringslite.HasPrefix(sf.name(), "ravel/") { return false }`),
		),
		"runtime/mgc.go":      inRuntime(enter("gcStart", leave), enter("GC", plain("Collect")+"; "+leave)),
		"runtime/mgcmark.go":  enter("gcAssistAlloc", leave),
		"runtime/mfinal.go":   inRuntime(enter("SetFinalizer", "if "+plain("Finalizer")+" != 0 { return }")),
		"runtime/mcleanup.go": inRuntime(enter("AddCleanup", "if "+plain("Finalizer")+" != 0 { return Cleanup{} }")),
		"runtime/panic.go": inRuntime(
			before("fatalpanic(&p)", "ravelPanic(&p)"),
			enter("fatal", "if ravelControls() { ravelFatal(s) }"),
		),
		"runtime/chan.go": inRuntime(
			enter("chansend", "if "+with("Send", "c", "ravelFlag(block)")+" == hook.Default { return false }"),
			enter("chanrecv", "if "+with("Receive", "c", "ravelFlag(block)")+" == hook.Default { return }"),
			enter("closechan", "if c != nil { "+on("Close", "c")+" }"),
			enter("chanlen", "if c != nil { "+on("Len", "c")+" }"),
			enter("chanparkcommit", "ravelBlocked(gp)"),
		),
		"runtime/select.go": all(
			enter("selectgo", "if ravelControls() && !ravelSelect(cas0, nsends, nrecvs, block) { return -1, false }"),
			enter("block", "if ravelControls() { ravelSelect(nil, 0, 0, true) }"),
			enter("selparkcommit", "ravelBlocked(gp)"),
		),
		"runtime/time.go": inRuntime(
			enter("time_runtimeNow", "if true { return ravelNow() }"),
			enter("time_runtimeNano", "if ravelControls() { return 1 }"),
			enter("timeSleep", "if ravelControls() { ravelCall(hook.Sleep, nil, nil, uint64(ns), 0); return }"),
			enter("newTimer", "if ravelControls() { return ravelNewTimer(when, period, f, arg, c) }"),
			enter("stopTimer", "if ravelControls() { return "+on("StopTimer", "t")+" != 0 }"),
			enter("resetTimer", "if ravelControls() { ravelArm(t); "+
				"return ravelCall(hook.ResetTimer, raw.Pointer(t), nil, uint64(when-1), uint64(period)) != 0 }"),
		),
		"runtime/synctest.go": inRuntime(
			enter("synctestRun", "if ravelControls() { "+on("BubbleRun", "*(**funcval)(raw.Pointer(&f))")+"; return }"),
			enter("synctestWait", "if ravelControls() { "+plain("BubbleWait")+"; return }"),
		),
		"runtime/debug.go": inRuntime(
			enter("GOMAXPROCS", "if ravelControls() { return int(ravelCall(hook.Cores, nil, nil, uint64(max(n, 0)), 0)) }"),
			enter("NumCPU", "if ravelControls() { return int(ravelCall(hook.Cores, nil, nil, 0, 1)) }"),
			enter("SetDefaultGOMAXPROCS", "if ravelControls() { return }"),
			enter("NumGoroutine", plain("Observe")),
		),
		"runtime/netpoll.go": enter("poll_runtime_pollWait", `ravelSay(hook.Refuse, "waits on a pipe or device of the operating system")`),
		"runtime/mstats.go":  inRuntime(enter("ReadMemStats", "ravelCall(hook.Observe, nil, nil, 1, 0)")),
		"runtime/cgocall.go": enter("cgocallbackg1", "ravelCallback = true"),
	}
}

func syncEdits() map[string]edit {
	const readers, tickets = "&rw.readerCount", "&c.notify.notify"
	return map[string]edit{
		"sync/mutex.go": all(
			enter("Mutex.Lock", on("Lock", "m")), enter("Mutex.Unlock", on("Unlock", "m")), enter("Mutex.TryLock", on("TryLock", "m")),
		),
		"sync/rwmutex.go": all(
			enter("RWMutex.RLock", on("ReadLock", readers)),
			enter("RWMutex.RUnlock", on("ReadUnlock", readers)),
			enter("RWMutex.TryRLock", "if "+on("TryReadLock", readers)+" == hook.Default { return false }"),
			enter("RWMutex.Lock", on("WriteAsk", readers)+"; "+on("WriteLock", readers)),
			enter("RWMutex.Unlock", on("WriteUnlock", readers)),
			enter("RWMutex.TryLock", "if "+on("TryWriteLock", readers)+" == hook.Default { return false }"),
		),
		"sync/cond.go": all(
			enter("Cond.Wait", on("CondJoin", tickets)),
			before("runtime_notifyListWait(&c.notify, t)", with("CondWake", tickets, "t")),
			enter("Cond.Signal", on("Signal", tickets)),
			enter("Cond.Broadcast", on("Broadcast", tickets)),
		),
		"sync/waitgroup.go": all(
			enter("WaitGroup.Add", with("GroupAdd", "&wg.state", "delta")), enter("WaitGroup.Wait", on("GroupWait", "&wg.state")),
		),
		"sync/once.go": enter("Once.Do", "hook.Call(hook.Once, raw.Pointer(&o.m), raw.Pointer(&o.done), 0, 0)"),
		"sync/map.go": all(
			enter("Map.Load", on("MapRead", "m")),
			enter("Map.Range", on("MapRead", "m")+"; each := f; "+
				"f = func(k, v any) bool { if !each(k, v) { return false }; "+on("MapRead", "m")+"; return true }; "+
				"if m.ravelRangeFromElsewhere(f) { return }"),
			enterEach("Map.Store Map.Clear Map.LoadOrStore Map.LoadAndDelete Map.Delete Map.Swap Map.CompareAndSwap Map.CompareAndDelete",
				on("MapWrite", "m")),
		),
		"sync/pool.go": all(
			enter("Pool.Put", "if x != nil { race.ReleaseMerge(poolRaceAddr(x)); hook.Call(hook.PoolPut, raw.Pointer(p), raw.Pointer(&x), 0, 0); return }"),
			enter("Pool.Get", "if true { var x any; hook.Call(hook.PoolGet, raw.Pointer(p), raw.Pointer(&x), 0, 0); "+
				"if x != nil { race.Acquire(poolRaceAddr(x)) } else if p.New != nil { x = p.New() }; return x }"),
		),
		"context/context.go": all(
			replace("type cancelCtx struct {", "type cancelCtx struct { ravelParent <-chan struct{};"),
			before("if done == nil {\n\t\treturn // parent", "c.ravelParent = done; c.Done()"),
			enter("cancelCtx.cancel", "c.ravelStep(hook.Cancel)"),
			enter("cancelCtx.Err", "c.ravelStep(hook.ContextErr)"),
			before("cc.mu.Lock()", "cc.ravelStep(hook.ContextErr)"),
			rewrite(`map\[canceler\]struct\{\}`, "map[canceler]uint64"),
			replace("p.children[child] = struct{}{}", "p.children[child] = "+plain("Serial")),
			replace("for child := range c.children {", "for _, child := range c.ravelChildren() {"),
		),
	}
}

// atomicEdits renames the functions of sync/atomic, which are written in assembly,
// and gives their names to functions that call the scheduler first.
func atomicEdits() map[string]edit {
	linked := rewrite(`(?m)^(//go:linkname \w+ sync/atomic\.)`, "${1}raw")
	raceAssembly := func(storeZero, unlessTask string) edit {
		return all(
			rewrite(`sync∕atomic·`, "${0}raw"),
			rewrite(`(?m)^TEXT\truntime·racewrite(pc|range|rangepc1)?[<(].*$`, "$0\n\t"+storeZero+", runtime·ravelUnwritten(SB)"),
			// The detector sees only what tasks do. The scheduler reads their memory, and runs on their stacks.
			rewrite(`(?m)^TEXT\tracecalladdr<>.*$`, "$0\n\t"+unlessTask+"\n\tRET"),
		)
	}
	return map[string]edit{
		"sync/atomic/doc.go":    wrapAtomics,
		"sync/atomic/doc_64.go": wrapAtomics,
		"sync/atomic/asm.s":     rewrite(`TEXT ·`, "${0}raw"),
		"sync/atomic/value.go": all(
			enter("Value.Load", on("Load", "v")), enter("Value.Store", on("Store", "v")),
			enterEach("Value.Swap Value.CompareAndSwap", on("Update", "v")),
		),
		"runtime/atomic_pointer.go": linked,
		"runtime/race.go":           linked,
		"runtime/race_amd64.s":      raceAssembly("MOVB $$0", "CMPB g_ravel(R14), $$0; JNE 2(PC)"),
		"runtime/race_arm64.s":      raceAssembly("MOVB ZR", "MOVBU g_ravel(g), R10; CBNZ R10, 2(PC)"),
	}
}

var atomicFunction = regexp.MustCompile(`(?m)^func ((Load|Store|Swap|CompareAndSwap|Add|And|Or)(\w+))(\(.*)$`)

func wrapAtomics(source string) (string, error) {
	var wrappers strings.Builder
	for _, match := range atomicFunction.FindAllStringSubmatch(source, -1) {
		name, op, kind, signature := match[1], match[2], match[3], match[4]
		result, arguments, compared := "return ", "addr", ""
		switch op {
		case "Store":
			result, arguments = "", "addr, val"
		case "Swap":
			arguments, compared = "addr, new", "new"
		case "CompareAndSwap":
			arguments, compared = "addr, old, new", "old"
		case "Add":
			op, arguments = "Update", "addr, delta"
		case "And", "Or":
			op, arguments = "Update", "addr, mask"
		}
		value := "0"
		if compared != "" && kind == "Pointer" {
			value = "uint64(uintptr(" + compared + "))"
		} else if compared != "" {
			value = "uint64(" + compared + ")"
		}
		fmt.Fprintf(&wrappers, "func %s%s { _ = *addr; "+
			"if pc := hook.Call(hook.%s, raw.Pointer(addr), nil, %s, uint64(raw.Sizeof(*addr))); pc != 0 { hook.Enter(pc); defer hook.Leave() }; %sraw%s(%s) }\n",
			name, signature, op, value, result, name, arguments)
	}
	return all(rewrite(atomicFunction.String(), "func raw$1$4"), extend(wrappers.String()))(source)
}

func randomEdits(release string) map[string]edit {
	maphash := "hash/maphash/maphash.go"
	if release == "go1.26" {
		maphash = "hash/maphash/maphash_runtime.go"
	}
	source := func(function string) edit {
		return replace("//go:linkname runtime_rand runtime.rand", "//go:linkname runtime_rand runtime."+function)
	}
	draw := func(source, result string) string {
		return fmt.Sprintf("if _, ok := r.src.(%s); ok && n > 0 { if v := hook.Call(hook.Draw, nil, nil, uint64(n), 0); v != 0 { return %s(v - 1) } }", source, result)
	}
	// A generator that is seeded with the time gives other numbers in each real run. That counts from its first use.
	fromClock := func(seed string) string { return with("Seed", "nil", seed) + " != 0" }
	reseed := func(generator, how string) string {
		return "if " + generator + ".ravelTimed { if change := " + plain("Reseed") + "; change != 0 { " + how + " } }"
	}
	return map[string]edit{
		"runtime/rand.go": all(
			before("globalRand.state.Init(*seed)", "clear(seed[:])"), // the keys of the hash functions come from here
			enter("rand", "if getg().ravel { return ravelMapSeed }"),
			enter("legacy_fastrand", "if true { return uint32(ravelRandom()) }"),
			enter("legacy_fastrandn", "if true { return uint32(ravelRandom() >> 32 * uint64(n) >> 32) }"),
			enter("legacy_fastrand64", "if true { return ravelRandom() }"),
		),
		"internal/runtime/maps/table.go": all(
			replace("it.entryOffset = rand()", "it.entryOffset = hook.Call(hook.MapOrder, nil, nil, m.used, 0)"),
			replace("it.dirOffset = rand()", "it.dirOffset = 0"),
		),
		"math/rand/rand.go": all(
			source("ravelRandom"),
			enter("Seed", "if "+fromClock("seed")+" { globalRandGenerator.Store(nil); return }"), // as if it had never been seeded
			enter("Rand.Int63n", draw("*runtimeSource", "int64")), enterEach("Rand.Int31n Rand.int31n", draw("*runtimeSource", "int32")),
		),
		"math/rand/rng.go": all(
			replace("type rngSource struct {", "type rngSource struct { ravelTimed bool; ravelSeed int64;"),
			enter("rngSource.Seed", "rng.ravelTimed, rng.ravelSeed = "+fromClock("seed")+", seed"),
			enter("rngSource.Uint64", reseed("rng", "rng.Seed(rng.ravelSeed + int64(change))")),
		),
		"math/rand/v2/pcg.go": all(
			replace("type PCG struct {", "type PCG struct { ravelTimed bool;"),
			replace("return &PCG{seed1, seed2}", "p := new(PCG); p.Seed(seed1, seed2); return p"),
			enter("PCG.Seed", "p.ravelTimed = "+fromClock("seed1")+" || "+fromClock("seed2")),
			enter("PCG.next", reseed("p", "p.ravelTimed, p.hi = false, p.hi+change")),
		),
		"math/rand/v2/rand.go":         all(source("ravelRandom"), enter("Rand.uint64n", draw("runtimeSource", "uint64"))),
		"crypto/internal/rand/rand.go": enter("reader.Read", "if true { for i := range b { b[i] = byte("+plain("Random")+") }; return len(b), nil }"),
		maphash:                        source("ravelSeed"),
		"os/tempfile.go":               source("ravelRealRandom"),
	}
}

// outsideEdits are for what a program does outside its own memory.
func outsideEdits() map[string]edit {
	read, write := plain("ReadFile"), plain("WriteFile")
	// A logger's lock would hide data races. It is left out for a file, which has a lock of its own, and is a step otherwise.
	logs := func(writer, lock, bytes string) edit {
		return all(
			before(lock+".Lock()\n\tdefer "+lock+".Unlock()\n\t_, err := "+writer+".Write(",
				"if w := ravelUnordered(&"+writer+"); w != nil { _, err := w.Write("+bytes+"); return err }; "+on("Log", "&"+lock)),
			extend(`//go:norace
func ravelUnordered(w *io.Writer) io.Writer {
	if _, file := (*w).(interface{ Fd() uintptr }); file || *w == io.Discard {
		return *w
	}
	return nil
}`),
		)
	}
	return map[string]edit{
		"os/file.go": all(
			enter("File.Write", "if f != nil && (f.pfd.Sysfd == 1 || f.pfd.Sysfd == 2) && "+
				"hook.Call(hook.Print, raw.Pointer(&b), nil, 0, uint64(f.pfd.Sysfd)) != 0 { return len(b), nil }; "+write),
			enterEach("File.Read File.ReadAt", read),
			enterEach("File.WriteAt Mkdir Rename", write),
			enter("OpenFile", "if flag == O_RDONLY { "+read+" } else { "+write+" }"),
			enter("Chdir", plain("Dirty")),
		),
		"os/file_unix.go":     enterEach("Truncate Remove Link Symlink", write),
		"os/file_posix.go":    all(enter("File.Truncate", write), enter("File.Chdir", plain("Dirty"))),
		"os/path.go":          enter("RemoveAll", write),
		"os/stat.go":          enterEach("Stat Lstat", read),
		"os/dir.go":           enter("ReadDir", read),
		"os/proc.go":          enter("Exit", "hook.Call(hook.Exit, nil, nil, uint64(code), 0)"),
		"os/exec.go":          all(enter("StartProcess", refuse("starts a subprocess")), enter("Process.Signal", refuse("sends a signal"))),
		"os/signal/signal.go": enter("Notify", refuse("waits for signals")),
		"net/sock_posix.go":   enter("socket", refuse("uses a network socket")),
		"net/lookup.go":       enterEach("Resolver.lookupIPAddr Resolver.LookupHost", refuse("uses a network socket")),
		"log/log.go":          logs("l.out", "l.outMu", "*buf"),
		"log/slog/handler.go": logs("h.w", "h.mu", "*state.buf"),
	}
}

func testingEdits() map[string]edit {
	return map[string]edit{
		"testing/testing.go": all(
			replace("type common struct {", "type common struct { ravelLog string; ravelAsked, ravelEnded bool;"),
			before("parseCpuList()\n\n", "m.ravelServe()"),
			replace("if !ok || shouldFailFast() {\n\t\treturn true", "if !ok || ravelSkips(testName) {\n\t\treturn true"),
			before("go tRunner(t, f)", "if t.ravelStart(f) { return true }"),
			before("go tRunner(t2, f)", "ravelSay(hook.Label, t.name)"),
			// What tests share here would order their goroutines, and so hide data races.
			enter("common.log", "if c.level > 0 { c.ravelLogs(s); return }"),
			enter("common.Helper", "if c.level > 0 { ravelHelper(); return }"),
			enter("common.Failed", "if c.level > 0 { return false }"),
			enterEach("testState.waitParallel testState.release", "if true { return }"),
			rewrite(`(?m)^\t+(running\.(Store|Delete)|parallelSt(art|op)\.Add)\(.*$`, ""),
			before("t.report() //", on("TestEnd", "&t.common")),
			enter("common.Fail", "c.ravelFail()"),
			before("didPanic := false", "ravelPanicked(err)"),
			enter("common.checkRaces", "if true { return 0 }"),
			enter("common.Context", "if c.ravelNeedsCancel(true, false) { c.cancelCtx() }"),
			replace("if c.cancelCtx != nil {", "if c.ravelNeedsCancel(false, true) {"),
		),
		"testing/allocs.go": enter("AllocsPerRun", refuse("counts allocations, to which ravel adds its own")),
	}
}
