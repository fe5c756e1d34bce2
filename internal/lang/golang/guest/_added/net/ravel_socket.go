package net

// This file makes sockets in memory, and resolves the names that need no name server.

import (
	"context"
	"errors"
	"internal/nettrace"
	"internal/stringslite"
	"os"
	"ravel/memio"
	"syscall"
)

type ravelControl = func(context.Context, string, string, syscall.RawConn) error

// ravelSocket takes the place of the function socket.
func ravelSocket(ctx context.Context, net string, family, sotype int, ipv6only bool, laddr, raddr sockaddr, control ravelControl) (*netFD, error) {
	if sotype != syscall.SOCK_STREAM {
		return nil, memio.Refuse("uses a " + net + " socket, and only TCP and Unix streams are simulated")
	}
	fd := &netFD{family: family, sotype: sotype, net: net, isConnected: raddr != nil}
	fd.pfd.RavelInit(nil, false)
	named := raddr
	if named == nil {
		named = laddr
	}
	if control != nil {
		if err := control(ctx, fd.ctrlNetwork(), named.String(), newRawConn(fd)); err != nil {
			return nil, err
		}
	}
	at, err := ravelAddress(named, family)
	if err != nil {
		return nil, err
	}
	var file *memio.File
	if raddr == nil {
		file, err = ravelListen(at, ipv6only)
	} else {
		file, err = ravelDial(laddr, at, family)
	}
	if err != nil {
		return nil, err
	}
	fd.ravelAttach(file)
	return fd, nil
}

// ravelAddress converts an address, which must be of this machine.
func ravelAddress(a sockaddr, family int) (memio.Address, error) {
	sa, err := a.sockaddr(family)
	var at memio.Address
	switch sa := sa.(type) {
	case *syscall.SockaddrUnix:
		return memio.Address{Unix: true, Path: sa.Name}, err
	case *syscall.SockaddrInet4:
		at = memio.Address{IP: [16]byte(IP(sa.Addr[:]).To16()), Port: sa.Port}
	case *syscall.SockaddrInet6:
		at = memio.Address{IP: sa.Addr, Port: sa.Port}
	}
	if ip := IP(at.IP[:]); err == nil && !ip.IsLoopback() && !ip.IsUnspecified() {
		err = memio.Refuse("uses the address " + a.String() + ", which is outside the program")
	}
	return at, err
}

// ravelHasFile reports whether an address is a Unix socket's in the file system, and checks its length.
func ravelHasFile(at memio.Address) (bool, syscall.Errno) {
	if at.Unix && (at.Path == "" || len(at.Path) >= len(syscall.RawSockaddrUnix{}.Path)) {
		return false, syscall.EINVAL
	}
	return at.Unix && at.Path[0] != '@', 0
}

func ravelListen(at memio.Address, ipv6only bool) (*memio.File, error) {
	if ip := IP(at.IP[:]); !at.Unix && ip.IsUnspecified() {
		at.AllV4, at.AllV6 = !ipv6only, ip.To4() == nil
	}
	hasFile, errno := ravelHasFile(at)
	if hasFile {
		errno = ravelCreate(at.Path)
	}
	var file *memio.File
	if errno == 0 {
		file, errno = memio.Listen(at)
	}
	return file, ravelError("bind", errno)
}

// ravelCreate makes the empty file that stands for a Unix socket.
func ravelCreate(path string) syscall.Errno {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o777)
	if err == nil {
		err = file.Close()
	}
	errno, _ := errors.AsType[syscall.Errno](err)
	if errno == syscall.EEXIST {
		return syscall.EADDRINUSE
	}
	return errno
}

func ravelDial(laddr sockaddr, to memio.Address, family int) (*memio.File, error) {
	from := memio.Address{Unix: to.Unix}
	if ip := IP(to.IP[:]); !to.Unix {
		if from.IP = [16]byte(IPv6loopback); ip.To4() != nil {
			from.IP = [16]byte(IPv4(127, 0, 0, 1))
		}
		if ip.IsUnspecified() {
			to.IP = from.IP
		}
	}
	if !ravelMissing(laddr) {
		given, err := ravelAddress(laddr, family)
		if err != nil {
			return nil, err
		}
		if IP(given.IP[:]).IsUnspecified() {
			given.IP = from.IP
		}
		from = given
	}
	hasFile, errno := ravelHasFile(to)
	if errno != 0 {
		return nil, ravelError("connect", errno)
	}
	var missing syscall.Errno
	if hasFile {
		_, err := os.Stat(to.Path)
		missing, _ = errors.AsType[syscall.Errno](err)
	}
	if missing != 0 {
		memio.Miss(to)
		return nil, ravelError("connect", missing)
	}
	file, errno := memio.Dial(from, to)
	return file, ravelError("connect", errno)
}

// ravelMissing reports whether no local address was given.
func ravelMissing(a sockaddr) bool {
	switch a := a.(type) {
	case *TCPAddr:
		return a == nil
	case *UnixAddr:
		return a == nil
	}
	return true
}

func ravelError(call string, errno syscall.Errno) error {
	if errno == 0 {
		return nil
	}
	return os.NewSyscallError(call, errno)
}

// ravelAttach sets no finalizer, which would close the socket outside any schedule.
func (fd *netFD) ravelAttach(file *memio.File) {
	fd.pfd.RavelInit(file, false)
	if fd.laddr = fd.ravelAddr(file.Local); fd.isConnected {
		fd.raddr = fd.ravelAddr(file.Remote)
	}
}

func (fd *netFD) ravelAddr(at memio.Address) Addr {
	switch {
	case at.Unix && at.Path == "":
		return &UnixAddr{Name: "@", Net: "unix"}
	case at.Unix:
		return &UnixAddr{Name: at.Path, Net: "unix"}
	case fd.family == syscall.AF_INET:
		return &TCPAddr{IP: IP(at.IP[:]).To4(), Port: at.Port}
	}
	return &TCPAddr{IP: at.IP[:], Port: at.Port}
}

func (fd *netFD) ravelAccept() (*netFD, error) {
	file, errno := fd.pfd.Memory.Accept()
	if errno != 0 {
		return nil, fd.pfd.RavelError(errno)
	}
	accepted := &netFD{family: fd.family, sotype: fd.sotype, net: fd.net, isConnected: true}
	accepted.ravelAttach(file)
	return accepted, nil
}

func ravelInDomain(name, domain string) bool {
	lower := []byte("." + stringslite.TrimSuffix(name, "."))
	lowerASCIIBytes(lower)
	return stringslite.HasSuffix(string(lower), "."+domain)
}

// ravelNoRecord is the answer for a name that no name server may know (RFC 6761). Any other is refused.
func ravelNoRecord(name string) error {
	if isDomainName(name) && !ravelInDomain(name, "localhost") && !ravelInDomain(name, "invalid") {
		return memio.Refuse("looks up the host " + name + ", which is outside the program")
	}
	return newDNSError(errNoSuchHost, name, "")
}

func ravelLookupIP(network, host string) (addrs []IPAddr, err error) {
	if !ravelInDomain(host, "localhost") {
		return nil, ravelNoRecord(host)
	}
	if ipVersion(network) != '6' {
		addrs = append(addrs, IPAddr{IP: IPv4(127, 0, 0, 1)})
	}
	if ipVersion(network) != '4' {
		addrs = append(addrs, IPAddr{IP: ParseIP("::1")})
	}
	return addrs, nil
}

func ravelLookupHost(host string) (names []string, err error) {
	addrs, err := ravelLookupIP("ip", host)
	for _, a := range addrs {
		names = append(names, a.String())
	}
	return names, err
}

func ravelLookupAddr(addr string) ([]string, error) {
	if ParseIP(addr).IsLoopback() {
		return []string{"localhost"}, nil
	}
	return nil, memio.Refuse("looks up the address " + addr + ", which is outside the program")
}

// ravelResolve ends a lookup without the goroutine that Go would start for it.
func ravelResolve(trace *nettrace.Trace, network, host string) ([]IPAddr, error) {
	addrs, err := ravelLookupIP(network, host)
	if trace != nil && trace.DNSDone != nil {
		trace.DNSDone(ipAddrsEface(addrs), false, err)
	}
	return addrs, err
}
