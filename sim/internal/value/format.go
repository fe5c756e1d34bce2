package value

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// String prints the value much as %v does, but follows every pointer and quotes
// the strings inside a larger value. A nil *Value, which is no value, is empty.
// Outcomes and the ids of states depend on this form, so it must not change.
func (v *Value) String() string { return v.text(false) }

// Labelled is String with the names of structs' fields, as %+v has them, and with "" for an empty string.
// The text is kept, as many steps read one value.
func (v *Value) Labelled() string {
	if v == nil {
		return ""
	}
	text := v.labelled.Load()
	if text == nil {
		text = new(v.text(true))
		v.labelled.Store(text)
	}
	return *text
}

func (v *Value) text(labels bool) string {
	if v == nil {
		return ""
	}
	if s, ok := v.data.(string); ok && (s != "" || !labels) {
		return s
	}
	return format(reflect.ValueOf(v.data), labels)
}

// Quoted prints the value with labels, as a part of a larger one.
func (v *Value) Quoted() string { return format(reflect.ValueOf(v.data), true) }

func format(v reflect.Value, labels bool) string {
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
		return format(v.Elem(), labels)
	case reflect.Struct:
		v = addressable(v)
		for i := range v.NumField() {
			part := format(field(v, i), labels)
			if labels {
				part = v.Type().Field(i).Name + ":" + part
			}
			parts = append(parts, part)
		}
		return "{" + strings.Join(parts, " ") + "}"
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			parts = append(parts, format(v.Index(i), labels))
		}
		return "[" + strings.Join(parts, " ") + "]"
	case reflect.Map:
		for key, element := range v.Seq2() {
			parts = append(parts, format(key, labels)+":"+format(element, labels))
		}
		slices.Sort(parts)
		return "map[" + strings.Join(parts, " ") + "]"
	}
	return fmt.Sprint(v.Interface())
}

// Sprintf is fmt.Sprintf, but a plain %v prints a value that may hold a pointer as String does.
func Sprintf(format string, args ...any) string { return sprintf(format, args, false) }

// SprintfLabelled is Sprintf with values as Labelled prints them. It returns "" if no argument could have a label.
func SprintfLabelled(format string, args ...any) string {
	if !slices.ContainsFunc(args, func(arg any) bool { _, named := arg.(fmt.Stringer); return !named && isComposite(arg) }) {
		return ""
	}
	return sprintf(format, args, true)
}

func isComposite(x any) bool {
	return slices.Contains([]reflect.Kind{reflect.Pointer, reflect.Struct, reflect.Slice, reflect.Array, reflect.Map}, reflect.ValueOf(x).Kind())
}

func sprintf(format string, args []any, labels bool) string {
	args = slices.Clone(args)
	for i, arg := range args {
		if isComposite(arg) {
			args[i] = byContent{arg, labels}
		}
	}
	return fmt.Sprintf(format, args...)
}

type byContent struct {
	x      any
	labels bool
}

func (b byContent) Format(f fmt.State, verb rune) {
	directive, x := fmt.FormatString(f, verb), b.x
	if v, err := Of(x); err == nil && directive == "%v" {
		x = v.text(b.labels)
	}
	fmt.Fprintf(f, directive, x)
}
