package diagram

import (
	"maps"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

const levels, values = 4, 3

// A plainSet is what a Set must equal.
type plainSet map[[levels + 1]uint32]bool

func (p plainSet) in(f *Forest) (s Set) {
	for t := range p {
		s = f.Union(s, f.Of(t[:]))
	}
	return s
}

func (p plainSet) where(keep func(Tuple) bool) plainSet {
	kept := maps.Clone(p)
	maps.DeleteFunc(kept, func(t [levels + 1]uint32, _ bool) bool { return !keep(t[:]) })
	return kept
}

func (p plainSet) has(t Tuple) bool { return p[[levels + 1]uint32(t)] }

func allTuples() plainSet {
	all := plainSet{}
	for n := range uint32(values * values * values * values) {
		all[[...]uint32{0, n % 3, n / 3 % 3, n / 9 % 3, n / 27}] = true
	}
	return all
}

func drawSet(t *rapid.T, most int) plainSet {
	set := plainSet{}
	for _, v := range rapid.SliceOfN(rapid.SliceOfN(rapid.Uint32Max(values-1), levels, levels), 1, most).Draw(t, "tuples") {
		set[[levels + 1]uint32(append([]uint32{0}, v...))] = true
	}
	return set
}

func drawMove(t *rapid.T) (m Move) {
	pair := rapid.Custom(func(t *rapid.T) Pair {
		return Pair{rapid.SampledFrom([]uint32{0, 1, 2, Any}).Draw(t, "from"), rapid.Uint32Max(values-1).Draw(t, "to")}
	})
	for _, level := range rapid.SliceOfNDistinct(rapid.IntRange(1, levels), 1, 3, rapid.ID).Draw(t, "levels") {
		m = append(m, Effect{level, rapid.SliceOfNDistinct(pair, 1, 2, rapid.ID).Draw(t, "pairs")})
	}
	return m
}

func leads(m Move, from, to Tuple) bool {
	for level := 1; level <= levels; level++ {
		allowed := from[level] == to[level]
		if i := slices.IndexFunc(m, func(e Effect) bool { return e.Level == level }); i >= 0 {
			allowed = slices.ContainsFunc(m[i].Pairs, func(p Pair) bool {
				return (p.From == Any || p.From == from[level]) && (p.To == Any || p.To == to[level])
			})
		}
		if !allowed {
			return false
		}
	}
	return true
}

func plainImage(from plainSet, moves []Move, within plainSet) plainSet {
	return within.where(func(to Tuple) bool {
		return len(from.where(func(t Tuple) bool { return slices.ContainsFunc(moves, func(m Move) bool { return leads(m, t, to) }) })) > 0
	})
}

func plainReach(from plainSet, moves []Move, within plainSet) plainSet {
	reached := from.where(within.has)
	for size := 0; size < len(reached); {
		size = len(reached)
		maps.Copy(reached, plainImage(reached, moves, within))
	}
	return reached
}

func TestOperationsAgreeWithPlainSets(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		f := NewForest(levels, func(int) {})
		a, b, all := drawSet(t, 4), drawSet(t, 150), allTuples()
		moves := rapid.SliceOfN(rapid.Custom(drawMove), 1, 5).Draw(t, "moves")
		var reversed []Move
		for _, m := range moves {
			reversed = append(reversed, m.Reversed())
		}
		r, back, x, y := f.Relation(moves), f.Relation(reversed), a.in(f), b.in(f)
		for name, c := range map[string]struct {
			got  Set
			want plainSet
		}{
			"Intersection":   {f.Intersection(x, y), a.where(b.has)},
			"Difference":     {f.Difference(y, x), b.where(func(t Tuple) bool { return !a.has(t) })},
			"Where":          {f.Where(y, 2, func(v uint32) bool { return v != 1 }), b.where(func(t Tuple) bool { return t[2] != 1 })},
			"Filter":         {f.Filter(y, func(_ int, v uint32) bool { return v != 2 }), b.where(func(t Tuple) bool { return !slices.Contains(t, 2) })},
			"Image":          {f.Image(x, r, Everything), plainImage(a, moves, all)},
			"Image within":   {f.Image(x, back, y), plainImage(a, reversed, b)},
			"Reach":          {f.Reach(x, r, Everything), plainReach(a, moves, all)},
			"Reach within":   {f.Reach(x, r, y), plainReach(a, moves, b)},
			"Reach backward": {f.Reach(x, back, y), plainReach(a, reversed, b)},
		} {
			if c.got != c.want.in(f) {
				t.Errorf("%s is not %v", name, c.want)
			}
		}
	})
}

func TestAnIndexAgreesWithAPlainSet(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		f, set := NewForest(levels, func(int) {}), drawSet(t, 30)
		index, meeting := f.Index(set.in(f)), set
		var conditions []Condition
		for range rapid.IntRange(0, 3).Draw(t, "conditions") {
			level, barred := rapid.IntRange(1, levels).Draw(t, "level"), rapid.Uint32Max(values-1).Draw(t, "barred")
			conditions = append(conditions, Condition{level, func(v uint32) bool { return v != barred }})
			meeting = meeting.where(func(t Tuple) bool { return t[level] != barred })
		}
		if got := index.Count(conditions...); got.Int64() != int64(len(meeting)) {
			t.Errorf("counts %v of %v", got, meeting)
		}
		if got := index.Example(conditions...); got == nil && len(meeting) > 0 || got != nil && !meeting.has(got) {
			t.Errorf("gives %v as an example of %v", got, meeting)
		}
		for level := 1; level <= levels; level++ {
			want := slices.DeleteFunc([]uint32{0, 1, 2}, func(v uint32) bool { return len(meeting.where(func(t Tuple) bool { return t[level] == v })) == 0 })
			if got := index.Values(level, conditions...); !slices.Equal(got, want) || !slices.Equal(f.Values(meeting.in(f), level), want) {
				t.Errorf("level %d of %v has the values %v", level, meeting, got)
			}
		}
		weight := func(t Tuple) uint32 { return t[1] + t[2] + t[3] + t[4] }
		lightest := f.Lightest(func(_ int, v uint32) int { return int(v) })(set.in(f))
		if !set.has(lightest) || len(set.where(func(t Tuple) bool { return weight(t) < weight(lightest) })) > 0 {
			t.Errorf("%v is not the lightest of %v", lightest, set)
		}
	})
}
