package symbolic

import "github.com/ravel/ravel/internal/table"

// Limits bound a symbolic search.
type Limits struct {
	// MaxSteps bounds the chain of steps, each depending on the one before, that leads to a value.
	MaxSteps int
	// MaxStored bounds the nodes of the diagram and the learned moves, which take the place of states.
	MaxStored int
	// Poll is called often, with how many of those there are. It returns the limit that has ended the search, if any.
	Poll func(stored int) table.Limit
}

// A budget keeps a search within its limits.
type budget struct {
	limits         Limits
	learned, nodes int
}

// A search that meets a limit or an error is deep in recursion, so it leaves by a panic with one of these.
type (
	limitPanic struct{ limit table.Limit }
	errorPanic struct{ err error }
)

func abandonIf(err error) {
	if err != nil {
		panic(errorPanic{err})
	}
}

// attempt does some work, and returns the limit or error that ended it early.
func attempt(work func()) (limit table.Limit, err error) {
	defer func() {
		switch reason := recover().(type) {
		case nil:
		case limitPanic:
			limit = reason.limit
		case errorPanic:
			err = reason.err
		default:
			panic(reason)
		}
	}()
	work()
	return "", nil
}

func (b *budget) spend() {
	b.learned++
	b.poll()
}

func (b *budget) setNodes(nodes int) {
	b.nodes = nodes
	b.poll()
}

func (b *budget) poll() {
	if limit := b.limits.Poll(b.learned + b.nodes); limit != "" {
		panic(limitPanic{limit})
	}
	if b.learned+b.nodes > b.limits.MaxStored {
		panic(limitPanic{table.MaxStates})
	}
}

func (b *budget) checkDepth(depth int) {
	if depth > b.limits.MaxSteps {
		panic(limitPanic{table.MaxSteps})
	}
}
