package trace

import "embed"

// Source is the part of this package that is compiled into programs.
//
//go:embed trace.go
var Source embed.FS
