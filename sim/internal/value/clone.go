package value

import (
	"reflect"
	"slices"
	"sync"
)

// clone copies v as a tree. Two pointers to one thing become two things, and
// slices lose their spare capacity, so that equal content means equal behaviour.
func clone(v reflect.Value) reflect.Value {
	if flat(v.Type()) || v.IsZero() {
		return v
	}
	c := reflect.New(v.Type()).Elem()
	switch v.Kind() {
	case reflect.Interface:
		c.Set(clone(v.Elem()))
	case reflect.Pointer:
		c.Set(reflect.New(v.Type().Elem()))
		c.Elem().Set(clone(v.Elem()))
	case reflect.Struct:
		c.Set(v)
		for i := range c.NumField() {
			if !flat(c.Field(i).Type()) {
				f := field(c, i)
				f.Set(clone(f))
			}
		}
	case reflect.Slice:
		c.Set(reflect.MakeSlice(v.Type(), v.Len(), v.Len()))
		if flat(v.Type().Elem()) {
			reflect.Copy(c, v)
			break
		}
		fallthrough
	case reflect.Array:
		for i := range v.Len() {
			c.Index(i).Set(clone(v.Index(i)))
		}
	case reflect.Map:
		c.Set(reflect.MakeMapWithSize(v.Type(), v.Len()))
		key, element := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
		for entries := v.MapRange(); entries.Next(); {
			key.SetIterKey(entries)
			element.SetIterValue(entries)
			c.SetMapIndex(clone(key), clone(element))
		}
	default:
		return v
	}
	return c
}

// flatTypes caches flat for structs and pointers, whose fields and methods are slow to list.
var flatTypes sync.Map

// flat reports whether assignment copies all of a value of a type that is to be copied.
func flat(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Interface, reflect.Slice, reflect.Map:
		return false
	case reflect.Array:
		return flat(t.Elem())
	case reflect.Struct, reflect.Pointer:
		known, ok := flatTypes.Load(t)
		if !ok {
			known = opaque(t) || t.Kind() == reflect.Struct &&
				!slices.ContainsFunc(slices.Collect(t.Fields()), func(f reflect.StructField) bool { return !flat(f.Type) })
			flatTypes.Store(t, known)
		}
		return known.(bool)
	}
	return true
}
