package sim

import (
	"strings"
	"testing"
	"time"

	"github.com/ravel/ravel/sim/internal/kernel"
)

func TestAStuckTaskIsNamedAndAbandoned(t *testing.T) {
	solo := kernel.NewSolo(0, 200*time.Millisecond)
	s := &Scheduler{solo.Engine, solo}
	defer s.Close()
	unreal := make(chan struct{})
	defer close(unreal)
	s.Spawn("sloth", func(t *Task) { t.Yield(); <-unreal })
	for range 2 {
		_, err := s.RunUntilQuiescent(NoLimit, NoLimit)
		if err == nil || !strings.HasPrefix(err.Error(), "task sloth has run for 200ms without a scheduling point") {
			t.Errorf("got %v", err)
		}
	}
}
