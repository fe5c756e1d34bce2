package value

import (
	"reflect"
	"sync"

	"github.com/ravel/ravel/internal/hash"
)

// Identities tell apart things that have the same content, but that a program can
// distinguish: two types with one name, and two sentinel errors with one text. The
// first of each hashes by content alone, and the others get a tag. A search has one
// Identities, which is safe for concurrent use.
type Identities struct {
	types sync.Map // the hash of each reflect.Type
	tags  sync.Map // by error, or by the hash of a content for all other errors with that content

	mutex      sync.Mutex
	typesNamed map[string]uint64 // how many types have each name
}

// A HeldError is a pointer within a value that implements error, with the hash of what it points to.
type HeldError struct {
	Err     error
	Content uint64
}

// TagSentinel makes one error hash differently from those with other tags. The default tag is 0.
func (ids *Identities) TagSentinel(err error, tag uint64) { ids.tags.Store(err, tag) }

// TagOthers sets the tag of every error with the given content that has none of its own.
func (ids *Identities) TagOthers(content, tag uint64) { ids.tags.Store(content, tag) }

func (ids *Identities) errorHash(e HeldError) uint64 {
	if ids == nil {
		return e.Content
	}
	tag, own := ids.tags.Load(e.Err)
	if !own {
		tag, _ = ids.tags.Load(e.Content)
	}
	n, _ := tag.(uint64)
	return tagged(e.Content, n)
}

func (ids *Identities) typeHash(t reflect.Type) uint64 {
	if ids == nil {
		return hash.String(t.String())
	}
	h, known := ids.types.Load(t)
	if !known {
		ids.mutex.Lock()
		defer ids.mutex.Unlock()
		if ids.typesNamed == nil {
			ids.typesNamed = map[string]uint64{}
		}
		name := t.String()
		if h, known = ids.types.LoadOrStore(t, tagged(hash.String(name), ids.typesNamed[name])); !known {
			ids.typesNamed[name]++
		}
	}
	return h.(uint64)
}

func tagged(h, tag uint64) uint64 {
	if tag == 0 {
		return h
	}
	return hash.Join(h, tag)
}
