package hash

import (
	"io"
	"os"
	"sync"

	"github.com/zeebo/xxh3"
)

// Executable returns a hash of the file that this process runs.
var Executable = sync.OnceValues(func() (xxh3.Uint128, error) {
	path, err := os.Executable()
	if err != nil {
		return xxh3.Uint128{}, err
	}
	binary, err := os.Open(path)
	if err != nil {
		return xxh3.Uint128{}, err
	}
	defer binary.Close()
	sum := xxh3.New()
	_, err = io.Copy(sum, binary)
	return sum.Sum128(), err
})
