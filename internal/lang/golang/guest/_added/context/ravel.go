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
	slices.SortFunc(children, func(a, b canceler) int { return int(c.children[a]>>1) - int(c.children[b]>>1) })
	return children
}
