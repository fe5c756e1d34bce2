package narrate

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"math"
	"slices"
	"strings"

	"github.com/ravel/ravel/internal/lang/golang/host/process"
	"github.com/ravel/ravel/internal/planned"
	"github.com/ravel/ravel/internal/text"
)

// A Loop is a for statement that kept a goroutine busy until its run was cut.
type Loop struct {
	Where, Header string
	Endless       bool // it has no condition
	Steps         int  // about how many it takes in all, or 0 if the source does not tell
}

// manyRounds is the least number of rounds for which a counted loop is blamed rather than a loop within it.
const manyRounds = 100

// Loops returns the loops in which a run that was cut spent its steps.
func (n *Narrator) Loops() (loops []Loop) {
	for task, record := range n.run.Tasks {
		loop, rounds := n.loopOf(planned.In(n.run.Stacks, record.Stack))
		if loop.Where == "" {
			continue
		}
		loop.Steps = int(min(float64(rounds)*n.stepsPerRound(int32(task)), math.MaxInt32))
		if at := slices.IndexFunc(loops, func(l Loop) bool { return l.Where == loop.Where }); at >= 0 {
			loops[at].Steps += loop.Steps
		} else {
			loops = append(loops, loop)
		}
	}
	return loops
}

// loopOf returns the loop with the most rounds on a stack, or else the innermost one. It looks only at the user's module.
func (n *Narrator) loopOf(stack []int32) (best Loop, rounds int64) {
	for _, id := range stack {
		at := &n.run.Sites[id]
		if !n.own(at) {
			continue
		}
		file := n.sources.file(at.File)
		for _, l := range slices.Backward(file.loops) {
			count := file.rounds(l.statement)
			if at.Line < l.from || l.to < at.Line || best.Where != "" && count <= rounds {
				continue
			}
			plain, _ := l.statement.(*ast.ForStmt)
			rounds, best = count, Loop{
				Where:   Where(&process.Site{File: at.File, Line: l.from}),
				Header:  text.Clip(strings.TrimSpace(strings.TrimSuffix(file.line(l.from), "{")), longestOutput),
				Endless: plain != nil && plain.Cond == nil,
			}
		}
	}
	return best, rounds
}

// stepsPerRound estimates the length of a task's loop, by how often the task came to its commonest call.
func (n *Narrator) stepsPerRound(task int32) float64 {
	counts, steps, rounds := map[[2]int32]int{}, 0, 1
	for i, c := range n.run.Calls {
		if n.run.Waits[i].Task == task {
			key := [2]int32{c.Site, int32(c.Op)}
			counts[key]++
			steps, rounds = steps+1, max(rounds, counts[key])
		}
	}
	return math.Round(float64(steps) / float64(rounds))
}

// A sourceLoop is a for statement, with its first and last line.
type sourceLoop struct {
	statement ast.Stmt
	from, to  int
}

// rounds returns the bound of a loop such as "for range 1000" or "for i := 0; i < n; i++", if the file gives it and it is large.
func (f *source) rounds(loop ast.Stmt) int64 {
	var bound ast.Expr
	switch l := loop.(type) {
	case *ast.RangeStmt:
		bound = l.X
	case *ast.ForStmt:
		if compare, ok := l.Cond.(*ast.BinaryExpr); ok && (compare.Op == token.LSS || compare.Op == token.LEQ) {
			bound = compare.Y
		}
	}
	if name, ok := bound.(*ast.Ident); ok {
		bound = f.values[name.Name]
	}
	literal, ok := bound.(*ast.BasicLit)
	if !ok {
		return 0
	}
	count, _ := constant.Int64Val(constant.ToInt(constant.MakeFromLiteral(literal.Value, literal.Kind, 0)))
	if count < manyRounds {
		return 0
	}
	return count
}

// StepAdvice says how to bring runs within the limit on steps, given the loops that have reached it.
func StepAdvice(loops []Loop) (advice []string) {
	const (
		maxLoops = 3
		maxSteps = 2_000_000 // a longer run does not fit into its record
	)
	slices.SortFunc(loops, func(a, b Loop) int { return cmp.Or(cmp.Compare(b.Steps, a.Steps), cmp.Compare(a.Where, b.Where)) })
	total := 0
	for i, l := range loops {
		total += l.Steps
		switch {
		case i >= maxLoops:
		case l.Endless:
			advice = append(advice, fmt.Sprintf("if the loop at %s polls, let it block on a channel, Cond or timer; if it works, give it less to do", l.Where))
		default:
			advice = append(advice, fmt.Sprintf("shorten the loop at %s (%s): every order is tried, so two or three rounds show what many would", l.Where, l.Header))
		}
	}
	switch {
	case total > 0 && total <= maxSteps:
		return append(advice, fmt.Sprintf("or pass --max-steps %d, which lets such runs end; they are then slow, and only a few are tried", roundUp(total)))
	case total == 0 && len(loops) > 0:
		return append(advice, "or raise --max-steps, if the loops do end")
	}
	return advice
}

// roundUp adds a margin to an estimate, and keeps one digit of it.
func roundUp(estimate int) int {
	unit, n := 1, estimate+estimate/2
	for n/unit >= 10 {
		unit *= 10
	}
	return (n + unit - 1) / unit * unit
}
