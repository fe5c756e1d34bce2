// Package guest holds the source of what runs inside the user's process.
package guest

import "embed"

// Source is compiled into programs by package overlay.
//
//go:embed all:_added files/*.go hook/*.go sched/*.go wire/*.go
var Source embed.FS
