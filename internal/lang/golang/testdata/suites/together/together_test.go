package together

import (
	"sync"
	"testing"
)

var (
	mutex sync.Mutex
	calls int
)

func count(t *testing.T, name string) {
	t.Parallel()
	mutex.Lock()
	defer mutex.Unlock()
	if calls++; t.Name() != name {
		t.Fatal(t.Name())
	}
}

func TestA(t *testing.T)    { count(t, "TestA") }
func TestB(t *testing.T)    { count(t, "TestB") }
func TestSerial(*testing.T) { calls++ }
