package table

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
)

// last is used in place of First+Count, which overflows if the last seed is the highest.
func (s Seeds) last() uint64 { return s.First + s.Count - 1 }

func (s Seeds) String() string {
	if s.Count == 1 {
		return fmt.Sprintf("seed %d", s.First)
	}
	return fmt.Sprintf("seeds %d-%d", s.First, s.last())
}

// SeedCount returns how many seeds were run.
func (o *Origin) SeedCount() uint64 { return countSeeds(o.Seeds) }

func countSeeds(ranges []Seeds) (n uint64) {
	for _, seeds := range ranges {
		n += seeds.Count
	}
	return n
}

// commonSeeds returns the seeds that are in both of two sorted lists.
func commonSeeds(a, b []Seeds) (common []Seeds) {
	for len(a) > 0 && len(b) > 0 {
		if first, last := max(a[0].First, b[0].First), min(a[0].last(), b[0].last()); first <= last {
			common = append(common, Seeds{first, last - first + 1})
		}
		if a[0].last() < b[0].last() {
			a = a[1:]
		} else {
			b = b[1:]
		}
	}
	return common
}

// joinSeeds returns the seeds of two lists that share none, sorted, with no two touching.
func joinSeeds(a, b []Seeds) (joined []Seeds) {
	all := slices.Concat(a, b)
	slices.SortFunc(all, func(x, y Seeds) int { return cmp.Compare(x.First, y.First) })
	for _, s := range all {
		if n := len(joined) - 1; n >= 0 && joined[n].last()+1 == s.First {
			joined[n].Count += s.Count
		} else {
			joined = append(joined, s)
		}
	}
	return joined
}

// gaps returns the seeds of the plan that were not run.
func (o *Origin) gaps() (gaps []Seeds) {
	next := o.Plan.First
	for _, s := range append(slices.Clone(o.Seeds), Seeds{First: o.Plan.last() + 1}) {
		if s.First != next {
			gaps = append(gaps, Seeds{next, s.First - next})
		}
		next = s.last() + 1
	}
	return gaps
}

// maxListed is the most missing shards in a row that are named one by one.
const maxListed = 16

// Missing names the shards, or else the ranges of seeds, that were not all run.
func (o *Origin) Missing() (names []string) {
	named := 0 // the first shard that no name covers yet
	for _, gap := range o.gaps() {
		if o.Shards <= 1 {
			names = append(names, gap.String())
			continue
		}
		first, last := max(named, o.shardOf(gap.First)), o.shardOf(gap.last())
		named = last + 1
		if last-first >= maxListed {
			names = append(names, fmt.Sprintf("%d/%d to %d/%[2]d", first, o.Shards, last))
			continue
		}
		for i := first; i <= last; i++ {
			names = append(names, fmt.Sprintf("%d/%d", i, o.Shards))
		}
	}
	return names
}

func (o *Origin) shardOf(seed uint64) int {
	return sort.Search(o.Shards, func(i int) bool {
		shard := o.Plan.Shard(i, o.Shards)
		return shard.Count == 0 || shard.last() >= seed
	})
}
