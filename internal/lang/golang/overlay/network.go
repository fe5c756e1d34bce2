package overlay

// socketEdits keep sockets and pipes in memory. Package memio, under guest/_added/ravel, holds them.
func socketEdits() map[string]edit {
	inMemory := func(function, result string) edit {
		return enter(function, "if fd.Memory != nil { return "+result+" }")
	}
	instead := func(function, result string) edit { return enter(function, "if true { return "+result+" }") }
	// The kernel cannot copy for a descriptor that it does not know, so Go falls back on reads and writes.
	copiedByGo := func(function string) edit {
		return enter(function, "if dst.Memory != nil || src.Memory != nil { return 0, false, nil }")
	}
	return map[string]edit{
		"internal/poll/fd_unix.go": all(
			replace("package poll\n", "package poll; import \"ravel/memio\"\n"),
			replace("type FD struct {", "type FD struct { Memory *memio.File;"),
			inMemory("FD.Read", "fd.ravelRead(p)"),
			inMemory("FD.Write", "fd.ravelWrite(p)"),
			inMemory("FD.RawRead", "fd.RavelError(fd.Memory.Raw(f, false))"),
			inMemory("FD.RawWrite", "fd.RavelError(fd.Memory.Raw(f, true))"),
			inMemory("FD.Close", "fd.ravelClose()"),
			inMemory("FD.Fstat", "fd.ravelStat(s)"),
		),
		"internal/poll/writev.go":          inMemory("FD.Writev", "fd.ravelWritev(v)"),
		"internal/poll/fd_posix.go":        inMemory("FD.Shutdown", "fd.RavelError(fd.Memory.Shutdown(how))"),
		"internal/poll/fd_poll_runtime.go": inMemory("setDeadlineImpl", "fd.ravelSetDeadline(t, mode)"),
		"internal/poll/sockopt.go": all(
			inMemory("FD.SetsockoptInt", "fd.ravelSetOption(level, name, arg)"),
			inMemory("FD.SetsockoptLinger", "fd.RavelError(fd.Memory.SetResetOnClose(l.Onoff != 0 && l.Linger == 0))"),
		),
		"internal/poll/splice_linux.go":         copiedByGo("Splice"),
		"internal/poll/copy_file_range_unix.go": copiedByGo("CopyFileRange"),
		"internal/poll/sendfile_unix.go": enter("SendFile",
			"if dstFD.Memory != nil || (hook.InMemory(src)) { return 0, nil, false }"),
		"runtime/netpoll.go": enter("poll_runtime_pollWait",
			`ravelSay(hook.Refuse, "waits on a named pipe or device of the operating system")`),
		"syscall/syscall_unix.go": all(
			enter("Read", "if (hook.InMemory(uintptr(fd))) { return ravelTransferInMemory(fd, p, false) }"),
			enter("Write", "if (hook.InMemory(uintptr(fd))) { return ravelTransferInMemory(fd, p, true) }"),
		),
		"syscall/syscall_linux.go": enterEach("RawSyscall Syscall Syscall6",
			"if ravelInMemory(trap, a1) { return ravelMemoryCall(trap, a1, a2) }"),

		// TLS takes some of its keys from here, and not from crypto/rand.
		"crypto/internal/sysrand/rand.go": enter("Read",
			"if "+plain("Random")+" != 0 { for i := range b { b[i] = byte("+plain("Random")+") }; return }"),

		"os/pipe2_unix.go": instead("Pipe", "ravelPipe()"),
		"os/pipe_unix.go":  instead("Pipe", "ravelPipe()"),

		"net/sock_posix.go": instead("socket", "ravelSocket(ctx, net, family, sotype, ipv6only, laddr, raddr, ctrlCtxFn)"),
		"net/fd_unix.go":    instead("netFD.accept", "fd.ravelAccept()"),
		"net/file_unix.go":  enter("dupFileSocket", refuse("uses a socket of the operating system")),
		"net/ipsock_posix.go": enter("ipStackCapabilities.probe",
			"if true { p.ipv4Enabled, p.ipv6Enabled, p.ipv4MappedIPv6Enabled = true, true, true; return }"),
		"net/mptcpsock_linux.go": instead("supportsMultipathTCP", "false"),
		// A dial never waits, so the addresses of a host can be tried in turn.
		"net/dial.go": all(
			instead("Dialer.dualStack", "false"),
			// A context that cannot be cancelled is worth no step.
			rewrite(`(?s)select \{\s+case <-ctx.Done\(\):\s+return nil, &OpError\{Op: "dial".*?default:\s+\}`, "if ctx.Done() != nil { $0 }"),
		),
		"net/lookup.go": before("lookupGroupCtx, lookupGroupCancel :=", "if true { return ravelResolve(trace, network, host) }"),
		"net/lookup_unix.go": all(
			instead("Resolver.lookupHost", "ravelLookupHost(host)"),
			instead("Resolver.lookupAddr", "ravelLookupAddr(addr)"),
			instead("Resolver.lookupCNAME", `"", ravelNoRecord(name)`),
			instead("Resolver.lookupSRV", `"", nil, ravelNoRecord(name)`),
			enterEach("Resolver.lookupMX Resolver.lookupNS Resolver.lookupTXT", "if true { return nil, ravelNoRecord(name) }"),
		),
	}
}

// processEdits keep the signals that a program sends to itself in memory, and refuse other processes.
func processEdits() map[string]edit {
	const importMemio = "package signal; import \"ravel/memio\"\n"
	return map[string]edit{
		"os/exec.go": all(
			enter("StartProcess", refuse("starts a subprocess")),
			enter("Process.Signal", "if s, ok := sig.(syscall.Signal); ok { return syscall.Kill(p.Pid, s) }"),
		),
		"syscall/syscall_darwin.go": enter("Kill", "if true { return errnoErr(ravelKill(pid, signum)) }"),
		"os/signal/signal.go": all(
			replace("package signal\n", importMemio),
			enterEach("Notify Stop cancel", "memio.BeforeHandling()"),
			replace("\tsignalWaitUntilIdle()\n", "\tmemio.AwaitDelivery()\n"),
		),
		"os/signal/signal_unix.go": all(
			replace("package signal\n", importMemio),
			replace("watchSignalLoop = loop", "memio.Deliver = func(s syscall.Signal) { process(s) }"),
			replace("signal_enable(uint32(sig))", "memio.SetDisposition(sig, memio.Notified)"),
			replace("signal_disable(uint32(sig))", "memio.SetDisposition(sig, memio.DefaultAction)"),
			replace("signal_ignore(uint32(sig))", "memio.SetDisposition(sig, memio.Ignored)"),
			replace("signal_ignored(uint32(sig))", "memio.DispositionOf(sig) == memio.Ignored"),
		),
	}
}
