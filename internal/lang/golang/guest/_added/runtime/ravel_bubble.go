package runtime

import "unsafe"

// ravelBubble stands for the synctest bubble of the task that has its turn, and is 0 outside any.
// Each channel remembers the one in which it was made.
var ravelBubble uintptr

//go:linkname ravelEnterBubble
func ravelEnterBubble(id uintptr) { ravelBubble = id }

//go:linkname ravelBubbleOf
func ravelBubbleOf(c unsafe.Pointer) uintptr { return (*hchan)(c).ravelBubble }
