package host

import (
	"strings"
	"testing"
	"time"

	"github.com/ravel/ravel/internal/model"
)

func TestAFailedFirstRunRulesOutAProof(t *testing.T) {
	m := &Model{shared: new(shared)}
	m.keepFailure(model.Outcome{Kind: model.Returned})
	m.keepFailure(model.Outcome{Kind: model.Failed, Value: "too slow", Stall: time.Second})
	if caveats := model.Texts(m.observe().Notes, model.Caveat); len(caveats) != 0 {
		t.Errorf("a run that passes, or fails after a stall, leaves the caveats %q", caveats)
	}
	m.keepFailure(model.Outcome{Kind: model.Failed, Value: "no snapshot"})
	if caveats := model.Texts(m.observe().Notes, model.Caveat); len(caveats) != 1 || !strings.HasSuffix(caveats[0], ": no snapshot") {
		t.Errorf("the caveats are %q", caveats)
	}
}
