package sim

import (
	"strings"
	"testing"
	"time"

	"github.com/ravel/ravel/sim/internal/kernel"
)

func TestAStuckTaskIsNamedAndAbandoned(t *testing.T) {
	standalone := kernel.NewStandalone(0, 200*time.Millisecond)
	s := &Scheduler{standalone.Engine, standalone}
	defer s.Close()
	realChannel := make(chan struct{})
	defer close(realChannel)
	s.Spawn("sleeper", func(t *Task) { t.Yield(); <-realChannel })
	for range 2 {
		_, err := s.RunUntilQuiescent(NoLimit, NoLimit)
		if err == nil || !strings.HasPrefix(err.Error(), "task sleeper has run for 200ms without a scheduling point") {
			t.Errorf("got %v", err)
		}
	}
}
