package history

import "github.com/ravel/ravel/sim/internal/value"

// A stateCopier serves one run of Porcupine, which calls the user's code on a goroutine of its
// own. A panic there would end the process, so it is kept for the property to raise again.
type stateCopier struct{ panicked any }

func (c *stateCopier) catch() {
	if reason := recover(); reason != nil {
		c.panicked = reason
	}
}

func (c *stateCopier) copyOf(state any) any {
	v, err := value.Of(state)
	if err != nil {
		panic(err)
	}
	return v.Get()
}
