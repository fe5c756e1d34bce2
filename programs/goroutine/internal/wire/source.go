package wire

import "embed"

// Source is the part of this package that is compiled into programs.
//
//go:embed wire.go codec.go
var Source embed.FS
