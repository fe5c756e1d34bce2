package overlay

// networkEdits are for sockets, pipes, signals and subprocesses.
func networkEdits() map[string]edit {
	return map[string]edit{
		"runtime/netpoll.go":  enter("poll_runtime_pollWait", `ravelSay(hook.Refuse, "waits on a pipe or device of the operating system")`),
		"os/exec.go":          all(enter("StartProcess", refuse("starts a subprocess")), enter("Process.Signal", refuse("sends a signal"))),
		"os/signal/signal.go": enter("Notify", refuse("waits for signals")),
		"net/sock_posix.go":   enter("socket", refuse("uses a network socket")),
		"net/lookup.go":       enterEach("Resolver.lookupIPAddr Resolver.LookupHost", refuse("uses a network socket")),
	}
}
