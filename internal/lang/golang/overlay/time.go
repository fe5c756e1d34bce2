package overlay

// timeEdits are for the clock, timers and synctest.
func timeEdits() map[string]edit {
	return map[string]edit{
		"runtime/time.go": inRuntime(
			enter("time_runtimeNow", "if !hook.Real { return ravelNow() }"),
			enter("time_runtimeNano", "if ravelControls() { return 1 }"),
			enter("timeSleep", "if ravelControls() { ravelCall(hook.Sleep, nil, nil, uint64(ns), 0); return }"),
			enter("newTimer", "if ravelControls() { return ravelNewTimer(when, period, f, arg, c) }"),
			enter("stopTimer", "if ravelControls() { return "+on("StopTimer", "t")+" != 0 }"),
			enter("resetTimer", "if ravelControls() { ravelArm(t); "+
				"return ravelCall(hook.ResetTimer, raw.Pointer(t), nil, uint64(when-1), uint64(period)) != 0 }"),
		),
		// Under the scheduler only Now reads the monotonic clock, and its readings are relative already.
		"time/time.go": all(
			rewrite(`!runtimeIsBubbled\(\)`, "hook.Real && $0"),
			replace("mono -= startNano", "if hook.Real { mono -= startNano }"),
		),
		"runtime/chan.go": all(
			rewrite(`(?m)^\tbubble +\*synctestBubble$`, "$0; ravelBubble uintptr"),
			before("if b := getg().bubble; b != nil {\n\t\tc.bubble = b", "if getg().ravel { c.ravelBubble = ravelBubble }"),
		),
		"runtime/synctest.go": inRuntime(
			enter("synctestRun", "if ravelControls() { "+on("BubbleRun", "*(**funcval)(raw.Pointer(&f))")+"; return }"),
			enter("synctestWait", "if ravelControls() { "+plain("BubbleWait")+"; return }"),
		),
	}
}
