package value

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// String prints the value much as %v does, but follows every pointer and quotes
// the strings inside a larger value. A nil *Value, which is no value, is empty.
func (v *Value) String() string {
	if v == nil {
		return ""
	}
	if s, ok := v.data.(string); ok {
		return s
	}
	return v.Quoted()
}

// Quoted prints the value as a part of a larger one.
func (v *Value) Quoted() string { return format(reflect.ValueOf(v.data)) }

func format(v reflect.Value) string {
	if !v.IsValid() {
		return "nil"
	}
	switch x := v.Interface().(type) {
	case error, fmt.Stringer:
		return fmt.Sprint(x)
	}
	var parts []string
	switch v.Kind() {
	case reflect.String:
		return fmt.Sprintf("%q", v.String())
	case reflect.Interface, reflect.Pointer:
		return format(v.Elem())
	case reflect.Struct:
		v = addressable(v)
		for i := range v.NumField() {
			parts = append(parts, format(field(v, i)))
		}
		return "{" + strings.Join(parts, " ") + "}"
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			parts = append(parts, format(v.Index(i)))
		}
		return "[" + strings.Join(parts, " ") + "]"
	case reflect.Map:
		for key, element := range v.Seq2() {
			parts = append(parts, format(key)+":"+format(element))
		}
		slices.Sort(parts)
		return "map[" + strings.Join(parts, " ") + "]"
	}
	return fmt.Sprint(v.Interface())
}

// Sprintf is fmt.Sprintf, but a plain %v prints a value that may hold a pointer as String does.
func Sprintf(format string, args ...any) string {
	args = slices.Clone(args)
	for i, arg := range args {
		switch reflect.ValueOf(arg).Kind() {
		case reflect.Pointer, reflect.Struct, reflect.Slice, reflect.Array, reflect.Map:
			args[i] = byContent{arg}
		}
	}
	return fmt.Sprintf(format, args...)
}

type byContent struct{ x any }

func (b byContent) Format(f fmt.State, verb rune) {
	directive, x := fmt.FormatString(f, verb), b.x
	if v, err := Of(x); err == nil && directive == "%v" {
		x = v.String()
	}
	fmt.Fprintf(f, directive, x)
}
