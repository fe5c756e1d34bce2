package table

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/text"
)

// Unmergeable is an error of [Merge] that is about one or two of the tables.
type Unmergeable struct {
	Which  []int  // their indexes
	Reason string // the rest of a sentence that starts with their names
}

func (u *Unmergeable) Error() string {
	if len(u.Which) == 1 {
		return fmt.Sprintf("graph %d %s", u.Which[0]+1, u.Reason)
	}
	return fmt.Sprintf("graphs %d and %d %s", u.Which[0]+1, u.Which[1]+1, u.Reason)
}

// Merge joins sampled tables. See graph.Merge.
func Merge(tables []*Table) (*Table, error) {
	if len(tables) == 0 {
		return nil, errors.New("there are no graphs to merge")
	}
	for i, t := range tables {
		if t.Exhaustive {
			return nil, &Unmergeable{[]int{i}, "is from an exhaustive search; only samples can be merged"}
		}
		if err := sameSearch(tables[0], t); err != nil {
			return nil, &Unmergeable{[]int{0, i}, err.Error()}
		}
	}
	code, err := commonCode(tables)
	if err != nil {
		return nil, err
	}
	parts, repeats, err := splitRepeats(tables)
	if err != nil {
		return nil, err
	}
	origin, err := mergeOrigins(tables, parts)
	if err != nil {
		return nil, err
	}
	version := commonVersion(parts)
	if version == 1 { // or a transition would count twice, with its messages and without
		for i, t := range parts {
			parts[i] = t.withoutMessages()
		}
	}
	b, cut := NewBuilder(origin, parts[0].Setup, parts[0].States[0]), uint64(0)
	for _, t := range parts {
		b.addTable(t)
		cut += t.Cut
	}
	if slices.ContainsFunc(repeats, b.lacksStateOf) {
		return nil, changedProgram(tables[0], "the same seeds lead to different states")
	}
	merged := b.Table()
	merged.Cut, merged.Properties, merged.OldVersion, merged.Code = cut, tables[0].Properties, version, code
	if version != 0 {
		merged.Paths = slices.DeleteFunc(merged.Paths, func(p Path) bool { return !merged.IsEarly(p.Seed) })
	}
	merged.Loaded = slices.ContainsFunc(tables, func(t *Table) bool { return t.Loaded })
	// On a cycle, one choice can rightly have two edges: a task is found to spin only in a later round.
	// So such a graph is judged by its code alone, if that is known.
	knowsCode := !slices.ContainsFunc(tables, func(t *Table) bool { return len(t.Code) == 0 })
	if merged.Isolated && merged.hasAmbiguousChoice() && (!knowsCode || !merged.Figures().Cyclic) {
		return nil, changedProgram(merged, "the same choice leads to different states")
	}
	return merged, nil
}

// commonVersion returns the OldVersion of a merge. Each version lists the messages of a step in its own way,
// so a merge of different ones is of version 1, which has none.
func commonVersion(parts []*Table) uint32 {
	version := parts[0].OldVersion
	if slices.ContainsFunc(parts, func(t *Table) bool { return t.OldVersion != version }) {
		return 1
	}
	return version
}

// commonCode returns all that some tables know of their program's code, or an error if two contradict each other.
func commonCode(tables []*Table) (model.Code, error) {
	all := model.Code{}
	for i, t := range tables {
		if part, differs := all.Difference(t.Code); differs {
			first := slices.IndexFunc(tables, func(other *Table) bool { _, has := other.Code[part]; return has })
			return nil, &Unmergeable{[]int{first, i}, fmt.Sprintf(
				"are of different versions of %s: %s has changed; run all shards on one version", t.title(), text.Plain(part))}
		}
		maps.Copy(all, t.Code)
	}
	return all, nil
}

func (t *Table) withoutMessages() *Table {
	bare := *t
	bare.Setup.Messages, bare.Steps = nil, slices.Clone(t.Steps)
	for i := range bare.Steps {
		bare.Steps[i].Messages = nil
	}
	return &bare
}

func (o *Origin) title() string { return text.Plain(model.Title(o.Name, o.Args)) }

func changedProgram(t *Table, how string) error {
	return fmt.Errorf("the graphs are of different versions of %s: %s", t.title(), how)
}

// sameSearch returns how the searches of two tables differ, completing "graphs 1 and 2 ...".
func sameSearch(a, b *Table) error {
	switch {
	case a.title() != b.title():
		return fmt.Errorf("are of different programs: %s and %s", a.title(), b.title())
	case a.FIFO != b.FIFO:
		return errors.New("have different settings of --order")
	case a.AnyTimers != b.AnyTimers:
		return errors.New("have different settings of --timers")
	case a.MaxSteps != b.MaxSteps:
		return fmt.Errorf("have different settings of --max-steps: %d and %d", a.MaxSteps, b.MaxSteps)
	case a.Clocked != b.Clocked:
		return errors.New("name their states differently, as only one of the searches saw the program read the clock; use larger shards")
	case !slices.Equal(a.Args, b.Args) || a.Isolated != b.Isolated || a.States[0].ID != b.States[0].ID:
		return fmt.Errorf("are of different versions of %s: they do not start alike", a.title())
	}
	return nil
}

// splitRepeats returns tables that hold each seed once, and those that only repeat them.
func splitRepeats(tables []*Table) (parts, repeats []*Table, err error) {
	// The largest go first, so that a shard that was cut short gives way to its rerun.
	sorted := slices.Clone(tables)
	slices.SortStableFunc(sorted, func(a, b *Table) int {
		return cmp.Or(cmp.Compare(b.SeedCount(), a.SeedCount()), cmp.Compare(a.Limit, b.Limit),
			slices.CompareFunc(a.Seeds, b.Seeds, func(x, y Seeds) int { return cmp.Compare(x.First, y.First) }),
			cmp.Compare(len(b.Edges), len(a.Edges)))
	})
	var covered []Seeds
	for _, t := range sorted {
		switch common := commonSeeds(covered, t.Seeds); {
		case len(parts) > 0 && countSeeds(common) == t.SeedCount():
			repeats = append(repeats, t)
		case len(common) == 0:
			parts, covered = append(parts, t), joinSeeds(covered, t.Seeds)
		default:
			other := slices.IndexFunc(parts, func(p *Table) bool { return len(commonSeeds(p.Seeds, t.Seeds)) > 0 })
			i, j := slices.Index(tables, parts[other]), slices.Index(tables, t)
			return nil, nil, &Unmergeable{[]int{min(i, j), max(i, j)},
				fmt.Sprintf("overlap in part: both ran %v, which would count twice", commonSeeds(parts[other].Seeds, t.Seeds)[0])}
		}
	}
	return parts, repeats, nil
}

// mergeOrigins plans all seeds from the lowest to the highest that any table planned.
func mergeOrigins(tables, parts []*Table) (Origin, error) {
	o := tables[0].Origin
	first, last := o.Plan.First, o.Plan.last()
	for _, t := range tables {
		first, last = min(first, t.Plan.First), max(last, t.Plan.last())
		if t.Plan != o.Plan || t.Shards != o.Shards {
			o.Shards = 1
		}
	}
	o.Plan, o.Seeds, o.Limit = Seeds{first, last - first + 1}, nil, ""
	if o.Plan.Count == 0 {
		return o, errors.New("the graphs span more seeds than can be counted")
	}
	for _, t := range parts {
		o.Seeds, o.Limit = joinSeeds(o.Seeds, t.Seeds), max(o.Limit, t.Limit)
	}
	if o.SeedCount() == o.Plan.Count {
		o.Shards, o.Limit = 1, ""
	}
	return o, nil
}

// addTable adds all that a sampled table with the same start holds.
func (b *Builder) addTable(t *Table) {
	steps := make([]uint32, len(t.Steps))
	for i, step := range t.Steps {
		steps[i] = b.AddStep(step)
	}
	edges := make([]uint32, len(t.Edges))
	b.addState(t.States[0])
	t.eachStateBreadthFirst(func(s uint32) {
		from := t.States[s]
		for e := t.First[s]; e < t.First[s+1]; e++ {
			edges[e] = b.AddEdge(from.ID, steps[t.Edges[e].Step], t.States[t.Edges[e].To], t.Runs[e])
		}
		if outcome := t.Outcome(s); outcome != nil {
			b.AddEnd(from.ID, *outcome, 0)
		}
	})
	for i, outcome := range t.Outcomes {
		b.ends[outcome] += t.Ended[i]
	}
	for _, p := range t.Paths {
		p.Edges = slices.Clone(p.Edges)
		for i, e := range p.Edges {
			p.Edges[i] = edges[e]
		}
		b.AddPath(p)
	}
}

// lacksStateOf reports whether a table has a state that was not added. It ignores a table
// that a limit cut short, as that may hold states from a run that it did not count.
func (b *Builder) lacksStateOf(t *Table) bool {
	return t.Limit == "" && slices.ContainsFunc(t.States, func(s State) bool { return !b.Has(s.ID) })
}

// hasAmbiguousChoice reports whether one choice leads to two states, in a table from a [Builder].
func (t *Table) hasAmbiguousChoice() bool {
	for s := range uint32(len(t.States)) {
		for out := t.Out(s); len(out) > 1; out = out[1:] {
			if out[0].To != out[1].To && model.CompareChoices(t.Steps[out[0].Step].Choice, t.Steps[out[1].Step].Choice) == 0 {
				return true
			}
		}
	}
	return false
}
