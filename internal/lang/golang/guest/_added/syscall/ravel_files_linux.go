package syscall

import _ "unsafe" // for linkname

//go:linkname ravelIntercepts runtime.ravelIntercepts
func ravelIntercepts(number uintptr) bool

//go:linkname ravelSystemCall runtime.ravelSystemCall
func ravelSystemCall(number, a1, a2, a3, a4, a5, a6 uintptr) (result uintptr, err Errno)
