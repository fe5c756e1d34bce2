package value

import (
	"reflect"

	"github.com/ravel/ravel/sim/internal/rename"
)

// A Renamable is a [Handle] that may belong to one of some interchangeable members.
type Renamable interface{ Term() *rename.Term }

// An Arranged is a value of the simulator's own whose form depends on the names of members: it is sorted
// by them, or holds a hash of them. To rename it part by part would not give the form that its image has.
type Arranged interface {
	// Meaning returns the content of the value, without that order or hash.
	Meaning() Meaning
}

// A Meaning is some values whose order does not count.
type Meaning []any

// Meaning implements [Arranged].
func (m Meaning) Meaning() Meaning { return m }

// MeaningOf returns the items of a slice, in no order.
func MeaningOf[T any](items []T) (m Meaning) {
	for _, item := range items {
		m = append(m, item)
	}
	return m
}

// InSet marks a new value as an item of a [List] whose order means nothing, and returns it.
func (v *Value) InSet() *Value {
	v.inSet = true
	return v
}

// Term returns the value with the places at which it mentions members: in strings, in slices of bytes, and by handles.
// All calls on one value must be for the same members.
func (ids *Identities) Term(v *Value, members *rename.Members) *rename.Term {
	switch v {
	case nil:
		return rename.Const(0)
	case trueValue, falseValue: // all programs share them
		return rename.Const(v.Hash)
	}
	t := v.term.Load()
	if t == nil {
		t = (&termMaker{hasher{ids: ids}, members}).typed(reflect.ValueOf(v.data))
		v.term.Store(t)
	}
	return t
}

type termMaker struct {
	hasher  hasher
	members *rename.Members
}

func (m *termMaker) typed(v reflect.Value) *rename.Term {
	if !v.IsValid() {
		return rename.Const(0)
	}
	return rename.List(rename.Const(m.hasher.ids.typeHash(v.Type())), m.content(v))
}

func (m *termMaker) content(v reflect.Value) *rename.Term {
	switch v.Kind() {
	case reflect.String:
		return m.members.Text(v.String())
	case reflect.Interface:
		return m.typed(v.Elem())
	case reflect.Struct, reflect.Array:
		return m.composite(v)
	case reflect.Pointer, reflect.Slice, reflect.Map:
		if !v.IsNil() {
			return m.composite(v)
		}
	}
	return rename.Const(m.hasher.content(v, 0))
}

func (m *termMaker) composite(v reflect.Value) *rename.Term {
	var parts []*rename.Term
	switch x := v.Interface().(type) {
	case *node:
		return m.list(List{x})
	case []byte:
		return m.members.Text(string(x))
	case Renamable:
		return x.Term()
	case Arranged:
		for _, item := range x.Meaning() {
			parts = append(parts, m.typed(reflect.ValueOf(item)))
		}
		return m.members.Set(parts...)
	}
	switch kind := v.Kind(); {
	case opaque(v.Type()):
		return rename.Const(m.hasher.content(v, 0))
	case kind == reflect.Pointer:
		parts = append(parts, m.content(v.Elem()))
	case kind == reflect.Struct:
		v = addressable(v)
		for i := range v.NumField() {
			parts = append(parts, m.content(field(v, i)))
		}
	case kind == reflect.Map:
		for key, element := range v.Seq2() {
			parts = append(parts, rename.List(m.content(key), m.content(element)))
		}
		return m.members.Set(parts...)
	default:
		for i := range v.Len() {
			parts = append(parts, m.content(v.Index(i)))
		}
	}
	return rename.List(parts...)
}

func (m *termMaker) list(l List) *rename.Term {
	var parts []*rename.Term
	for item := range l.All() {
		parts = append(parts, m.hasher.ids.Term(item, m.members))
	}
	if l.At(0).inSet {
		return m.members.Set(parts...)
	}
	return rename.List(parts...)
}
