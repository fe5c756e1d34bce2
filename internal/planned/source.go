package planned

import "embed"

// Source is the part of this package that is compiled into programs.
//
//go:embed planned.go
var Source embed.FS
