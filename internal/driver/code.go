package driver

import (
	"maps"
	"sync"

	"github.com/ravel/ravel/internal/model"
)

// loadedCode collects the files that the processes of a pool have loaded. It is safe for concurrent use.
type loadedCode struct {
	mutex sync.Mutex
	files model.Code
}

func (c *loadedCode) add(files model.Code) {
	if len(files) == 0 {
		return
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.files == nil {
		c.files = model.Code{}
	}
	for name, hash := range files {
		c.files[model.HideInName(name)] = hash
	}
}

func (c *loadedCode) all() model.Code {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return maps.Clone(c.files)
}
