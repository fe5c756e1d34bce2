package kernel

import (
	"fmt"
	"slices"

	"github.com/ravel/ravel/internal/hash"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/secret"
	"github.com/ravel/ravel/sim/internal/rename"
)

// Symmetry. A program claims that some members, which it gives by name, are interchangeable: if their names
// are swapped throughout a state, the steps from there are the same but for those names, and so are the properties.
//
// A task, Var, rule or property of the set-up belongs to the members that its name mentions, and a renaming takes
// it to the one with the new name. What is made later goes with its maker. Values and histories are renamed
// as terms (symmetry_terms.go). No state is ever rewritten: the search keeps the first state that it meets, and
// takes any later one with the same canonical id for that one. So its path to each state is a real run.
//
// A cycle of that graph may end in a renamed state, so it does not tell who has moved, or who has been
// waiting all along. Whatever rests on fairness must therefore do without symmetry.
//
// Partial-order reduction stays sound if each step that it learns is learned under every renaming
// (symmetry_futures.go). The claim itself is tested by mirrors (symmetry_mirror.go).

// An inventory is what a set-up has made and claimed.
type inventory struct {
	groups   [][]string
	items    []setupItem
	lastName string
}

// A setupItem is a task, Var, rule or property of the set-up.
type setupItem struct {
	place *Place // nil for a property
	name  string // if it has none, the last name before it
	site  string // if it has none, the line that made it
}

// Interchangeable claims that some members are. It is no op, so it changes no state.
func (e *Engine) Interchangeable(names []string) {
	th := e.setupCaller("Interchangeable")
	if e.inventory == nil {
		return
	}
	all := slices.Concat(e.inventory.groups...)
	for _, name := range names {
		if name == "" || slices.Contains(all, name) {
			th.abort("calls Interchangeable with %q, but each name must be given once, and none may be empty", name)
		}
		all = append(all, name)
	}
	if len(all) > rename.MaxMembers {
		th.abort("calls Interchangeable with %d names in all; the most is %d", len(all), rename.MaxMembers)
	}
	if len(names) > 1 {
		e.inventory.groups = append(e.inventory.groups, slices.Clone(names))
	}
}

// NameNext gives a name to the Vars without one that are made next, for symmetry alone.
func (e *Engine) NameNext(name string) {
	if e.inventory != nil && name != "" {
		e.inventory.lastName = name
	}
}

// noteMade adds an item to the inventory, if one is being taken.
func (e *Engine) noteMade(place *Place, name string) {
	if e.inventory == nil {
		return
	}
	e.NameNext(name)
	made := setupItem{place: place, name: e.inventory.lastName}
	if name == "" {
		made.site = "at " + callSite().short()
	}
	e.inventory.items = append(e.inventory.items, made)
}

// A symmetry is a claim, with the way in which renamings move the items of the set-up.
type symmetry struct {
	*rename.Members
	places     map[uint64]*Place // those that belong to members, by the hashes of their terms
	bySlot     map[int32]*Place  // the same
	properties []*rename.Term
	offset     uint64 // is added to canonical ids, so that the initial state keeps its own
}

// readClaim sets up the symmetry that a program claims, if a check can use it.
func (p *program) readClaim(made *inventory) error {
	if len(made.groups) == 0 {
		return nil
	}
	members := rename.NewMembers(made.groups)
	for i, name := range members.Names {
		if !slices.ContainsFunc(made.items, func(t setupItem) bool { return members.Mentions(t.name, i) }) {
			return secret.MaskError(fmt.Errorf("%s declares %q interchangeable, "+
				"but its set-up makes no task, Var or rule that has this word in its name", p.config.Name, name))
		}
	}
	claim := &model.Symmetry{Unusable: p.whyNoSymmetry()}
	for _, group := range made.groups {
		var names []string
		for _, name := range group {
			names = append(names, secret.Mask(name))
		}
		claim.Groups = append(claim.Groups, names)
	}
	p.info.Symmetry = claim
	if claim.Unusable == "" {
		p.symmetry = newSymmetry(members, made.items)
		p.memo.engine.members = members
		claim.Mirrors, claim.WithImages = p.mirrors, p.symmetry.withImages
	}
	return nil
}

func (p *program) whyNoSymmetry() string {
	switch {
	case p.memo == nil:
		return "only the search of an isolated program can take two states for one"
	case p.judgesCycles:
		return "Eventually and LeadsTo must tell apart who has moved"
	case p.settings.FIFO:
		return "--order fifo puts tasks in the order in which they were made"
	case p.chooses:
		return "the set-up makes a choice"
	}
	return ""
}

func newSymmetry(members *rename.Members, items []setupItem) *symmetry {
	s := &symmetry{Members: members, places: map[uint64]*Place{}, bySlot: map[int32]*Place{}}
	terms := s.termsOf(items)
	for i, t := range items {
		switch {
		case t.place == nil:
			s.properties = append(s.properties, terms[i])
		case !terms[i].IsConst():
			t.place.term.Store(terms[i])
			s.places[terms[i].Hash(nil)], s.bySlot[t.place.slot] = t.place, t.place
		}
	}
	return s
}

// termsOf returns a different term for each item. One that lacks a counterpart under some renaming belongs to nobody.
func (s *symmetry) termsOf(items []setupItem) []*rename.Term {
	terms, exists := make([]*rename.Term, len(items)), map[uint64]bool{}
	earlier := map[[2]uint64]uint64{} // how many items have each kind, site and name
	for i, t := range items {
		kind := placeKinds
		if t.place != nil {
			kind = t.place.kind
		}
		key := [2]uint64{hash.Join(uint64(kind), hash.String(t.site)), hash.String(t.name)}
		terms[i] = rename.List(rename.Const(hash.Join(key[0], earlier[key])), s.Text(t.name))
		earlier[key]++
		exists[terms[i].Hash(nil)] = true
	}
	for changed := true; changed; {
		changed = false
		for i, term := range terms {
			if !term.IsConst() && slices.ContainsFunc(s.Generators, func(r rename.Renaming) bool { return !exists[term.Hash(r)] }) {
				delete(exists, term.Hash(nil))
				terms[i], changed = rename.Const(term.Hash(nil)), true
			}
		}
	}
	return terms
}

// Term implements [value.Renamable].
func (p *Place) Term() *rename.Term {
	t := p.term.Load()
	if t == nil {
		if t = rename.Const(p.hash); p.depth > 1 {
			t = rename.List(p.parent.Term(), rename.Const(hash.Join(uint64(p.kind), uint64(p.ordinal))))
		}
		p.term.Store(t)
	}
	return t
}

// imageOf returns the place to which a renaming takes another.
func (s *symmetry) imageOf(p *Place, r rename.Renaming) *Place {
	switch {
	case p.Term().IsConst():
		return p
	case p.depth == 1:
		return s.places[p.Term().Hash(r)]
	}
	image := s.imageOf(p.parent, r).firstChild(p.kind)
	for image.ordinal < p.ordinal {
		image = image.nextSibling()
	}
	return image
}

func (s *symmetry) imageOfProperty(i int, r rename.Renaming) int {
	image := s.properties[i].Hash(r)
	return slices.IndexFunc(s.properties, func(t *rename.Term) bool { return t.Hash(nil) == image })
}

// renameProperties returns the properties to which a renaming takes some others.
func (s *symmetry) renameProperties(bits uint64, r rename.Renaming) (images uint64) {
	for i := range s.properties {
		images |= (bits >> i & 1) << s.imageOfProperty(i, r)
	}
	return images
}

func (s *symmetry) withImages(properties uint64) uint64 {
	for before := uint64(0); before != properties; {
		before = properties
		for _, r := range s.Generators {
			properties |= s.renameProperties(properties, r)
		}
	}
	return properties
}
