package value

import "reflect"

// clone copies v as a tree. Two pointers to one thing become two things, and
// slices lose their spare capacity, so that equal content means equal behaviour.
func clone(v reflect.Value) reflect.Value {
	if v.IsZero() || opaque(v) {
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
		v = addressable(v)
		for i := range v.NumField() {
			field(c, i).Set(clone(field(v, i)))
		}
	case reflect.Slice:
		c.Set(reflect.MakeSlice(v.Type(), v.Len(), v.Len()))
		fallthrough
	case reflect.Array:
		for i := range v.Len() {
			c.Index(i).Set(clone(v.Index(i)))
		}
	case reflect.Map:
		c.Set(reflect.MakeMapWithSize(v.Type(), v.Len()))
		for key, element := range v.Seq2() {
			c.SetMapIndex(clone(key), clone(element))
		}
	default:
		return v
	}
	return c
}
