package kernel

import "slices"

// This file turns what was learned into the futures that a search goes by, and tells afterwards whether
// the search has relied on the absence of an access that was learned meanwhile.

// assumptions are the futures that a search goes by. Only accesses to locations that
// several actors use have a number, and appear in futures.
type assumptions struct {
	accesses []knownAccess
	futures  map[uint64]bitset
	byActor  map[actorID]bitset // all of an actor's futures, as a guess for a point that is new
	anything bitset
}

type knownAccess struct {
	user   actorID
	number int32
}

const unnumbered = -1

// maxFutureBits bounds the memory of the futures. Beyond it, steps that share anything are not reduced.
const maxFutureBits = 1 << 30

func (a *assumptions) of(x access) knownAccess {
	if int(x) >= len(a.accesses) {
		return knownAccess{nobody, unnumbered}
	}
	return a.accesses[x]
}

func (a *assumptions) futureOf(m *member) bitset {
	if future, known := a.futures[m.at.pointKey()]; known {
		return future
	}
	if future, known := a.byActor[m.actor]; known {
		return future
	}
	return a.anything
}

func (k *reduction) assume() {
	a := assumptions{accesses: make([]knownAccess, len(k.users)), futures: map[uint64]bitset{}, byActor: map[actorID]bitset{}}
	numbered := int32(0)
	for x, user := range k.users {
		all := nobody
		for _, other := range k.users[x-x%ways:][:ways] {
			all = all.with(other)
		}
		a.accesses[x] = knownAccess{user, unnumbered}
		// A task depends on being interrupted without making an access.
		shared := all == several || x/ways%4 == interruptPart
		if user != nobody && shared && int(numbered) < maxFutureBits/len(k.order) {
			a.accesses[x].number = numbered
			a.anything.add(numbered)
			numbered++
		}
	}
	futures := k.futures(&a)
	for at, p := range k.points {
		if p.stepped {
			all := a.byActor[p.actor]
			all.merge(futures[p.index])
			a.futures[at], a.byActor[p.actor] = futures[p.index], all
		}
	}
	k.assumed = a
}

// futures returns, for each point, the numbered accesses that were seen to follow it.
func (k *reduction) futures(numbers *assumptions) []bitset {
	futures := make([]bitset, len(k.order))
	for i, p := range k.order {
		for _, x := range p.accesses {
			if number := numbers.of(x).number; number != unnumbered {
				futures[i].add(number)
			}
		}
	}
	for changed := slices.Clone(k.order); len(changed) > 0; {
		p := changed[len(changed)-1]
		changed = changed[:len(changed)-1]
		for _, earlier := range p.earlier {
			if futures[earlier.index].merge(futures[p.index]) {
				changed = append(changed, earlier)
			}
		}
	}
	return futures
}

// A reliance lists the accesses that a machine has taken to be absent, where it left out moves.
type reliance struct {
	absent   map[uint64]bitset // from the future of each point
	onlyUser []actorID         // by access: nobody else makes it
	union    bitset
}

func (l *reliance) onUnshared(m *member) {
	for _, a := range m.unshared {
		l.onlyUser = grown(l.onlyUser, int(a))
		l.onlyUser[a] = l.onlyUser[a].with(m.actor)
	}
}

func (l *reliance) onSet(members []member, set []int32) {
	l.union = l.union[:0]
	for _, i := range set {
		l.onUnshared(&members[i])
		l.union.merge(members[i].conflicts)
	}
	if l.absent == nil {
		l.absent = map[uint64]bitset{}
	}
	for i := range members {
		if len(set) > 0 && set[0] == int32(i) {
			set = set[1:]
		} else if absent := l.absent[members[i].at.pointKey()]; absent.merge(l.union) {
			l.absent[members[i].at.pointKey()] = absent
		}
	}
}

func (l *reliance) holds(k *reduction, futures []bitset) bool {
	for a, claimed := range l.onlyUser[:min(len(l.onlyUser), len(k.users))] {
		if user := k.users[a]; claimed != nobody && user != nobody && (user != claimed || user == several) {
			return false
		}
	}
	for at, absent := range l.absent {
		if p := k.points[at]; p != nil && futures[p.index].meets(absent) {
			return false
		}
	}
	return true
}
