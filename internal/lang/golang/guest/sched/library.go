package sched

import (
	"slices"

	"github.com/ravel/ravel/internal/lang/golang/guest/hook"
	"github.com/ravel/ravel/internal/lang/golang/guest/wire"
	"github.com/ravel/ravel/internal/planned"
)

// This file tells which operations and goroutines belong to a library that can be trusted.
// trusted.go runs them.

// A librarySite is the part of a site that says how it stands to those libraries.
// The user's code is any that is neither theirs nor the standard library's.
type librarySite struct {
	// library is set if, from the operation outwards, a library's frame comes before any of the user's.
	library wire.Library
	// caller is a hash of the stack from the innermost frame of the user's outwards, or 0 if it has none.
	caller uint64
	// handler is the function of the user's that a library has called, if there is one.
	handler *site
	// within is the library of a function that a goroutine starts with.
	within wire.Library
	// onBody is set if the user's call reads or closes the body of a request or response.
	onBody bool
	// flushes is set if the user's call flushes a response.
	flushes bool
	// answers is set if a server is finishing a request whose handler has returned.
	answers bool
}

func hasSuffix(s, suffix string) bool {
	return len(s) >= len(suffix) && s[len(s)-len(suffix):] == suffix
}

func contains(s, part string) bool {
	for i := range len(s) {
		if hasPrefix(s[i:], part) {
			return true
		}
	}
	return false
}

// library returns the library that a frame is in. The user's own module is never one.
func (f frame) library() wire.Library {
	if f.own() || f.in("net/http/cookiejar") { // a jar has steps of its own
		return 0
	}
	for _, l := range wire.AllLibraries.List() {
		if hasPrefix(f.function, l.Path()+".") || hasPrefix(f.function, l.Path()+"/") {
			return l
		}
	}
	return 0
}

// users reports whether a frame is of the user's code. The stubs that protoc writes only pass calls on.
func (f frame) users() bool { return !f.standard() && !hasSuffix(f.file, ".pb.go") && f.library() == 0 }

func (f frame) inLibrary() bool { return f.library() != 0 }

func (f frame) inOnce() bool { return hasPrefix(f.function, "sync.(*Once).") }

// answers reports whether a frame is of what the servers of HTTP/1, HTTP/2 and gRPC do after a handler.
func (f frame) answers() bool {
	parts := []string{".finishRequest", ".runHandler.func", "(*serverStream).SendMsg", ".sendResponse", ".WriteStatus"}
	return slices.ContainsFunc(parts, func(part string) bool { return contains(f.function, part) })
}

// makesKeys reports whether a frame makes keys or signatures, as tests do for their own certificates.
func (f frame) makesKeys() bool {
	return f.in("crypto/ecdh", "crypto/ecdsa", "crypto/ed25519", "crypto/rsa", "crypto/x509")
}

// placeInLibraries fills in the librarySite of an operation.
func (s *siteTable) placeInLibraries(made *site, op hook.Op, frames []frame) {
	user := slices.IndexFunc(frames, frame.users)
	if user < 0 {
		user = len(frames)
	}
	for _, f := range frames[:user] {
		if !f.inLibrary() {
			continue
		}
		if made.library == 0 {
			made.library = f.library()
		}
		made.onBody, made.flushes = isBodyMethod(f.function), user < len(frames) && hasSuffix(f.function, ".Flush")
	}
	if made.library == 0 && op == hook.Random && slices.ContainsFunc(frames[:user], frame.makesKeys) {
		made.library = wire.TLS
	}
	for _, f := range frames[user:] {
		made.caller = planned.Mix(made.caller, hashOf(f.function)+uint64(f.line))
	}
	made.answers = user == len(frames) && slices.ContainsFunc(frames, frame.answers)
	made.handler = s.handlerOf(frames[user:])
	// The locks of servers, clients and connections end with the run, even if they are held then.
	made.foreign = made.foreign && (made.library == 0 || slices.ContainsFunc(frames, frame.inOnce))
	if made.class == visible && made.vouched() && (op >= hook.Go || guardsCache(op, made.library)) {
		made.class = quiet
	}
}

func hashOf(s string) (hash uint64) {
	for i := range len(s) {
		hash = hash*31 + uint64(s[i])
	}
	return hash
}

func isBodyMethod(function string) bool {
	body := contains(function, "ody") || contains(function, "zipReader")
	return body && (hasSuffix(function, ".Read") || hasSuffix(function, ".Close"))
}

// guardsCache reports whether an operation only serves to work something out once, as those of protobuf do.
func guardsCache(op hook.Op, l wire.Library) bool {
	return l == wire.Protobuf && op >= hook.Lock && op <= hook.MapWrite
}

// keepsOrderInLibrary reports whether the locks of a function of net/http or crypto/tls decide
// something that programs can see. If one is the first thing that a call does, the step starts there.
func keepsOrderInLibrary(f frame) bool {
	return slices.ContainsFunc([]string{
		"crypto/tls.(*Conn).", "net/http.(*timeout", "net/http.(*Server).Shutdown", "net/http.(*Server).Close",
		"net/http.(*Server).trackListener", "net/http.(*Transport).CloseIdleConnections", "net/http/httptest.(*Server).Close",
		"net/http.(*Transport).roundTrip", "net/http.(*http2pipe).", "net/http/internal/http2.(*pipe).",
	}, func(prefix string) bool { return hasPrefix(f.function, prefix) })
}

// handlerOf returns the outermost function of the user's module that is within the innermost call from a library.
func (s *siteTable) handlerOf(frames []frame) *site {
	called := slices.IndexFunc(frames, frame.inLibrary)
	if called < 0 {
		return nil
	}
	for _, f := range slices.Backward(frames[:called]) {
		if f.own() && f.users() {
			key := planned.Mix(hashOf(f.function), 1)
			if s.byStack[key] == nil {
				s.add(key, &site{user: f})
			}
			return s.byStack[key]
		}
	}
	return nil
}

// vouched reports whether a site is in a library that the user has not asked to include.
// Its random numbers, maps and pools are then no choices.
func (s *site) vouched() bool { return s.library != 0 && proc.Included&s.library.Set() == 0 }

// A libraryTask is the part of a task that says how it stands to the libraries.
type libraryTask struct {
	idle     bool // it is a daemon only because it is wholly in the code of the library that started it
	handling bool // a library has called the user's code, which has not returned

	caller    uint64 // of its last operation in a library
	firstSite *site  // of the first operation that had that caller
	answering bool   // its handler has returned, and the next has not been called
	toldAt    *site  // of the select in which it last took the case of a cancelled context
	held      int32  // the step within which it does not move
}

// startedBy returns the library that started a task, or 0.
func (t *task) startedBy() wire.Library {
	if t.origin.library != 0 || t.origin.direct {
		return t.origin.library
	}
	return t.function.within // as when a context that is cancelled starts a library's function
}

// libraryOf returns the library in which a task makes a call, or 0. A stack that has only
// the rest of the standard library, such as that of a deadline, goes by who started the task.
func (t *task) libraryOf(c *call) wire.Library {
	if c.site.library == 0 && c.site.caller == 0 {
		return t.startedBy()
	}
	return c.site.library
}

// followLibrary keeps track of a task that has come to a call. A goroutine of a library is
// no leak while it runs none of the user's code, and is named after the handler that it runs.
func (r *run) followLibrary(t *task, record *wire.Call) {
	c := &t.call
	record.Library, record.InUserCode = t.libraryOf(c), c.site.caller != 0
	if c.op == hook.Start || c.op == hook.Fire {
		c.trusted = r.trusts(record.Library)
	}
	record.Trusted, record.Enters = c.trusted, c.enters
	if proc.Included&record.Library.Set() != 0 {
		record.Library = 0 // its steps are shown as the user's are
	}
	library := t.startedBy()
	if library == 0 {
		return
	}
	if t.idle && !t.early {
		t.daemon = false
	}
	task := &r.Tasks[t.id]
	if c.site.handler != nil && !t.handling {
		t.handling, task.Handler = true, true
		r.name(t, c.site.handler, t.origin)
	}
	if task.Handler {
		record.Handler = t.function.id
	}
	t.handling = t.handling && c.site.caller != 0
	t.idle = !t.daemon && c.site.caller == 0
	t.daemon = t.daemon || t.idle
	task.Daemon, task.Library = t.daemon, library
}
