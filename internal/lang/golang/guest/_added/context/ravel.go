package context

import (
	"ravel/hook"
	"slices"
	"unsafe"
)

// ravelStep makes a step of an operation on a context, which its Done channel stands for.
func (c *cancelCtx) ravelStep(op hook.Op) {
	done := c.Done()
	hook.Call(op, *(*unsafe.Pointer)(unsafe.Pointer(&done)), *(*unsafe.Pointer)(unsafe.Pointer(&c.ravelParent)), 0, 0)
}

// ravelChildren lists the children in an order that does not depend on their addresses.
func (c *cancelCtx) ravelChildren() (children []canceler) {
	for child := range c.children {
		children = append(children, child)
	}
	if len(children) < 2 {
		return children
	}
	shuffle := hook.Call(hook.Siblings, nil, nil, 0, 0) | 1
	rank := func(child canceler) int { return int(c.children[child] * shuffle >> 1) }
	slices.SortFunc(children, func(a, b canceler) int { return rank(a) - rank(b) })
	return children
}
