package sched

import (
	"unsafe"

	"github.com/ravel/ravel/internal/lang/golang/guest/hook"
	"github.com/ravel/ravel/internal/planned"
)

// Sockets, pipes and signals are kept by package memio, which describes each operation in a [hook.IOCall].

func (c *call) io() *hook.IOCall { return (*hook.IOCall)(c.p) }

func (c *call) ioReady() bool { return c.io().Ready == nil || c.io().Ready() }

// ioUses appends the accesses that an operation would make now.
func (r *run) ioUses(c *call, uses []use) []use {
	add := func(p unsafe.Pointer, written bool) {
		switch {
		case p == nil:
		case written:
			uses = append(uses, use{object: r.object(p), mode: planned.Write, rivals: reads | writes})
		default:
			uses = append(uses, use{object: r.object(p), mode: planned.Read, rivals: writes})
		}
	}
	io := c.io()
	for _, p := range io.Writes {
		add(p, true)
	}
	for _, p := range io.Reads {
		add(p, false)
	}
	if io.Takes != nil {
		add(unsafe.Pointer(io.Takes), *io.Takes != 0)
	}
	return uses
}

func (r *run) addIOWants(c *call) {
	var room [8]use
	for _, u := range r.ioUses(c, room[:0]) {
		want := planned.Want{Object: u.object.id, Kind: writes}
		if u.mode == planned.Read {
			want.Kind = reads
		}
		r.Wants = append(r.Wants, want)
	}
}
