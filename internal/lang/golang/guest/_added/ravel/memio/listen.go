package memio

import (
	"ravel/hook"
	"syscall"
	"unsafe"
)

// An Address is that of a TCP socket, or of a Unix socket if Unix is set.
type Address struct {
	IP   [16]byte // an IPv4 address is in its IPv6 form
	Port int
	// A listener on every address of IPv4, of IPv6 or of both has these set.
	AllV4, AllV6 bool

	Unix bool
	Path string
}

func (a Address) isV4() bool { return [12]byte(a.IP[:12]) == [12]byte{10: 0xff, 11: 0xff} }

// covers reports whether a listener at this address gets the connections to another, whose port or path is the same.
func (a Address) covers(b Address) bool {
	return a.IP == b.IP || a.AllV4 && (b.isV4() || b.AllV4) || a.AllV6 && !b.isV4()
}

// A port is a port of TCP or a path, which the program has used.
type port struct {
	number    int
	path      string
	listeners *File
	served    bool // the program has listened on it
	next      *port
}

// ports is a hash table, by number.
var ports [64]*port

func findPort(number int, path string) *port {
	p := ports[number%len(ports)]
	for p != nil && (p.number != number || p.path != path) {
		p = p.next
	}
	return p
}

// portOf returns the port of an address. For port 0 of TCP it fills in one that has not been used.
func portOf(a *Address) *port {
	const firstFree, free = 32768, 28232 // as on Linux
	lock()
	defer unlock()
	if a.Port == 0 && !a.Unix {
		// A count of the ports in use would differ between schedules that are otherwise the same.
		start := int(hook.Call(hook.Serial, nil, nil, 0, 0) % free)
		for i := 0; i < free && (i == 0 || findPort(a.Port, "") != nil); i++ {
			a.Port = firstFree + (start+i)%free
		}
	}
	p := findPort(a.Port, a.Path)
	if p == nil {
		bucket := &ports[a.Port%len(ports)]
		p = &port{number: a.Port, path: a.Path, next: *bucket}
		*bucket = p
	}
	return p
}

func (p *port) use() *hook.IOCall { return &hook.IOCall{Writes: [4]unsafe.Pointer{unsafe.Pointer(p)}} }

func kindOf(a Address) kind {
	if a.Unix {
		return unixSocket
	}
	return tcpSocket
}

// Listen returns a new listener.
func Listen(at Address) (*File, syscall.Errno) {
	p := portOf(&at)
	begin(hook.IOListen, p.use())
	defer unlock()
	// The file of a Unix socket says whether its path is in use. A new one takes the place of one that was removed.
	hasFile := at.Unix && at.Path[0] != '@'
	for other := p.listeners; other != nil && !hasFile; other = other.next {
		if other.Local.covers(at) || at.covers(other.Local) {
			return nil, syscall.EADDRINUSE
		}
	}
	p.listeners, p.served = &File{Local: at, kind: kindOf(at), port: p, next: p.listeners}, true
	return p.listeners, 0
}

// Dial connects to a listener, which need not be waiting in Accept.
func Dial(from, to Address) (*File, syscall.Errno) {
	if to.Port == 0 && !to.Unix {
		return nil, syscall.ECONNREFUSED
	}
	portOf(&from)
	p := portOf(&to)
	begin(hook.IODial, p.use())
	defer unlock()
	l := p.listeners
	for l != nil && !l.Local.covers(to) {
		l = l.next
	}
	if l == nil {
		p.miss()
		return nil, syscall.ECONNREFUSED
	}
	client, server := newPair(l.kind)
	client.Local, client.Remote, client.listener = from, to, l
	server.Local, server.Remote = to, from
	if l.queue == nil {
		l.queue = server
	} else {
		l.lastQueued.next = server
	}
	l.lastQueued = server
	return client, 0
}

// Miss is called in place of Dial for a Unix socket whose file is not there.
func Miss(to Address) {
	p := portOf(&to)
	lock()
	defer unlock()
	p.miss()
}

// miss tells the scheduler of a dial that failed, if it may have been meant for a server outside the program.
func (p *port) miss() {
	if !p.served {
		hook.Call(hook.Unserved, nil, nil, 0, 0)
	}
}

// Accept returns the oldest connection that waits, and waits if there is none.
func (f *File) Accept() (*File, syscall.Errno) {
	call := f.port.use()
	call.Reads[0] = unsafe.Pointer(&f.reading)
	call.Ready = func() bool { return f.obstacle(&f.reading) != 0 || f.queue != nil }
	f.begin(hook.IOAccept, call)
	defer f.end()
	if err := f.obstacle(&f.reading); err != 0 {
		return nil, err
	}
	server := f.queue
	f.queue, server.next, server.peer.listener = server.next, nil, nil
	return server, 0
}

// stopListening frees a listener's port, and resets the connections that it has not accepted.
func (f *File) stopListening() {
	link := &f.port.listeners
	for *link != f {
		link = &(*link).next
	}
	*link = f.next
	for ; f.queue != nil; f.queue = f.queue.next {
		f.queue.resetsOnClose = true
		f.queue.disconnect()
	}
}
