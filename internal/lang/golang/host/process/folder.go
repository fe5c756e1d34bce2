package process

import (
	"os"
	"path/filepath"

	"github.com/ravel/ravel/internal/lang/golang/guest/files"
)

// newFolder makes the only folder in which a process may write, as package files expects it.
func newFolder(parent string) (string, error) {
	folder, err := os.MkdirTemp(parent, "")
	if err != nil {
		return "", err
	}
	return folder, os.Mkdir(filepath.Join(folder, files.Temporary), 0o700)
}

// folderEnvironment tells a process of its folder.
func folderEnvironment(folder string) []string {
	temporary := filepath.Join(folder, files.Temporary)
	return []string{
		"TMPDIR=" + temporary,
		"GOTMPDIR=" + temporary,
		// With more arenas, glibc reads files as a thread starts. Package files could not answer, as it needs that thread.
		"MALLOC_ARENA_MAX=1",
	}
}
