package explore

import (
	"fmt"
	"math/bits"

	"github.com/ravel/ravel/internal/model"
)

// A violation is what broke. The zero violation is none.
type violation struct{ kind, message string }

// The kinds of violation.
const (
	failed      = "failed"
	deadlock    = "deadlock"
	invariant   = "invariant"
	liveness    = "liveness"
	unreachable = "unreachable"
)

func (v violation) found() bool { return v.kind != "" }

// endless is the violation of a program that must be able to end.
func endless() violation { return violation{liveness, "the program can no longer end"} }

// A judge knows what breaks a program's properties.
type judge struct {
	properties []model.Property
	of         [4]uint64 // by kind: the bits of the properties
}

func newJudge(properties []model.Property) *judge {
	j := &judge{properties: properties}
	for i, p := range properties {
		j.of[p.Kind] |= 1 << i
	}
	return j
}

// state judges one state. Its outcome is zero unless runs end there.
func (j *judge) state(holds uint64, end *model.Outcome) violation {
	switch {
	case end.Kind == model.Failed:
		return violation{failed, end.Value}
	case j.of[model.Always]&^holds != 0:
		return j.unmet(model.Always, holds)
	case end.Kind == model.Deadlock:
		return violation{deadlock, "nothing can move, but not every task is done"}
	case end.Kind == model.Returned:
		return j.unmet(model.AtEnd, holds)
	}
	return violation{}
}

// unmet returns the violation of the first property of a kind that is not among those that hold.
func (j *judge) unmet(kind model.PropertyKind, holds uint64) violation {
	missing := j.of[kind] &^ holds
	if missing == 0 {
		return violation{}
	}
	name := `"` + j.properties[bits.TrailingZeros64(missing)].Name + `"`
	switch kind {
	case model.Always:
		return violation{invariant, fmt.Sprintf("%s does not always hold", name)}
	case model.AtEnd:
		return violation{invariant, fmt.Sprintf("%s does not hold at the end", name)}
	case model.Sometimes:
		return violation{unreachable, fmt.Sprintf("%s holds in no state that can be reached", name)}
	}
	return violation{liveness, fmt.Sprintf("%s never comes to hold", name)}
}
