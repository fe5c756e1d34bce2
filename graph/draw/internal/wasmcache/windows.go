//go:build !unix

package wasmcache

import "os"

const variable = "TMP"

// private holds for any temporary folder, as Windows gives each user their own.
func private(os.FileInfo) bool { return true }
