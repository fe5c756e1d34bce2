package overlay

// logEdits are for packages log and log/slog.
func logEdits() map[string]edit {
	// A logger's lock would hide data races. It is left out for a file, which has a lock of its own, and is a step otherwise.
	logs := func(writer, lock, bytes string) edit {
		return all(
			before(lock+".Lock()\n\tdefer "+lock+".Unlock()\n\t_, err := "+writer+".Write(",
				"if w := ravelUnordered(&"+writer+"); w != nil { _, err := w.Write("+bytes+"); return err }; "+on("Log", "&"+lock)),
			extend(`//go:norace
func ravelUnordered(w *io.Writer) io.Writer {
	if _, file := (*w).(interface{ Fd() uintptr }); (file || *w == io.Discard) && !hook.Real {
		return *w
	}
	return nil
}`),
		)
	}
	return map[string]edit{
		"log/log.go":          logs("l.out", "l.outMu", "*buf"),
		"log/slog/handler.go": logs("h.w", "h.mu", "*state.buf"),
	}
}
