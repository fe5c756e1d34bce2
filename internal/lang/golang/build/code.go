package build

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/ravel/ravel/internal/hash"
	"github.com/ravel/ravel/internal/model"
)

// Code returns a hash of the files of each package in the binary that is not standard. A build ID
// would not do, as it also changes with the package's folder and with the toolchain.
func (b *Binary) Code() model.Code {
	code := model.Code{}
	for _, p := range b.sources {
		var sum uint64
		for _, name := range slices.Concat(p.GoFiles, p.CgoFiles, p.CFiles, p.HFiles, p.SFiles, p.EmbedFiles) {
			// The file that ravel adds to a main package is not on disk, and counts as empty.
			content, _ := os.ReadFile(filepath.Join(p.Dir, name))
			sum = hash.Join(sum, hash.String(string(content)))
		}
		code["the package "+p.path()] += sum // a package under test may be compiled both with its tests and without
	}
	return code
}
