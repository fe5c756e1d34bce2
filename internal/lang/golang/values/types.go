package values

import (
	"debug/dwarf"
	"reflect"
	"slices"
	"strings"
)

const wordSize = 8

// A goType is a type of the program. Those of debug/dwarf lack what Go adds: kinds, keys and elements.
type goType struct {
	name      string // with the whole path of its package
	kind      reflect.Kind
	size      int64
	own       bool // the user has declared it, or it is a struct without a name
	key, elem *goType
	length    int64 // of an array
	fields    []field
	inner     *goType          // what a map, a channel or an interface is to the runtime: a pointer, a pointer and a struct
	constants map[int64]string // the names of values of an integer type
}

type field struct {
	name   string
	typ    *goType
	offset int64
}

// typeOf returns the type that an attribute refers to. Without that attribute its kind is Invalid.
func (p *Program) typeOf(e *dwarf.Entry, name dwarf.Attr) *goType {
	return p.typeAt(attribute[dwarf.Offset](e, name))
}

func (p *Program) typeAt(offset dwarf.Offset) *goType {
	if known := p.types[offset]; known != nil {
		return known
	}
	e, children := p.entry(offset)
	t := &goType{name: nameOf(e), kind: reflect.Kind(attribute[int64](e, attrKind)), size: attribute[int64](e, dwarf.AttrByteSize)}
	if e.Tag == dwarf.TagTypedef && t.kind == reflect.Invalid {
		t = p.typeOf(e, dwarf.AttrType)
		p.types[offset] = t
		return t
	}
	p.types[offset] = t // before its parts, which may refer to it
	t.own = p.binary.Owns(t.name) || strings.HasPrefix(strings.TrimPrefix(t.name, "go.shape."), "struct {")
	switch {
	case e.Tag == dwarf.TagPointerType && t.name != "unsafe.Pointer":
		t.kind, t.size = reflect.Pointer, wordSize
		t.elem = p.typeOf(e, dwarf.AttrType)
	case e.Tag == dwarf.TagPointerType:
		t.kind, t.size = reflect.UnsafePointer, wordSize
	case t.kind == reflect.Map, t.kind == reflect.Chan:
		t.size = wordSize
		t.key, t.elem, t.inner = p.typeOf(e, attrKey), p.typeOf(e, attrElem), p.typeOf(e, dwarf.AttrType)
	case t.kind == reflect.Interface:
		t.size, t.inner = 2*wordSize, p.typeOf(e, dwarf.AttrType)
	case t.kind == reflect.Slice:
		t.elem = p.typeOf(e, attrElem)
	case t.kind == reflect.Array && len(children) > 0:
		t.elem, t.length = p.typeOf(e, dwarf.AttrType), attribute[int64](children[0], dwarf.AttrCount)
	case t.kind == reflect.Struct, t.kind == reflect.Invalid && e.Tag == dwarf.TagStructType: // as that of a channel is
		for _, member := range children {
			offset := attribute[int64](member, dwarf.AttrDataMemberLoc)
			t.fields = append(t.fields, field{nameOf(member), p.typeOf(member, dwarf.AttrType), offset})
		}
	case t.own:
		t.constants = constantNames(p.constants[offset])
	}
	return t
}

// constantNames returns the name of each value that only one constant has.
func constantNames(constants []*dwarf.Entry) map[int64]string {
	names := map[int64]string{}
	for _, c := range constants {
		value := attribute[int64](c, dwarf.AttrConstValue)
		if _, taken := names[value]; taken {
			names[value] = ""
		} else {
			names[value] = withoutPackage(nameOf(c))
		}
	}
	return names
}

func withoutPackage(symbol string) string { return symbol[strings.LastIndexByte(symbol, '.')+1:] }

// withoutArguments returns the name of a type without the arguments that a generic one has.
func (t *goType) withoutArguments() string {
	name, _, _ := strings.Cut(t.name, "[")
	return name
}

// shortName returns the name of a type, or of the one that it points to, as a program would write it.
func (t *goType) shortName() string {
	name := t.withoutArguments()
	switch {
	case strings.Contains(name, " ") || name == "": // it has none
		return ""
	case t.own:
		return withoutPackage(name)
	}
	return strings.TrimPrefix(name[strings.LastIndexByte(name, '/')+1:], "*")
}

// field returns the field of a name, whose type is of kind Invalid if there is none.
func (t *goType) field(name string) field {
	if at := slices.IndexFunc(t.fields, func(f field) bool { return f.name == name }); at >= 0 {
		return t.fields[at]
	}
	return field{typ: new(goType)}
}

// in returns the bytes of a field, given those of its struct.
func (f field) in(data []byte) []byte { return part(data, f.offset, f.typ.size) }

// isWord reports whether a value is one word that refers to something with a known type.
func (t *goType) isWord() bool {
	return t.kind == reflect.Pointer || t.kind == reflect.Map || t.kind == reflect.Chan
}

// isDirect reports whether an interface holds a value itself, and not a pointer to it.
func (t *goType) isDirect() bool {
	switch {
	case t.size != wordSize:
		return false
	case t.kind == reflect.Array:
		return t.elem.isDirect()
	case t.kind == reflect.Struct:
		return slices.ContainsFunc(t.fields, func(f field) bool { return f.typ.isDirect() })
	}
	return t.isWord() || t.kind == reflect.Func || t.kind == reflect.UnsafePointer
}

func (t *goType) isOwnStruct() bool { return t.kind == reflect.Struct && t.own }

// isLinked reports whether a struct points to others of its type, as the node of a list or tree does.
func (t *goType) isLinked() bool {
	return slices.ContainsFunc(t.fields, func(f field) bool { return f.typ.kind == reflect.Pointer && f.typ.elem == t })
}

// isOpaque reports whether the values of a type tell a reader nothing, as those of locks, functions and contexts do.
func (t *goType) isOpaque() bool {
	switch t.kind {
	case reflect.Invalid, reflect.Func, reflect.UnsafePointer, reflect.Uintptr:
		return true
	case reflect.Pointer:
		// Generic code has one shape for all pointers.
		return strings.HasPrefix(t.name, "go.shape.") || t.elem.kind != reflect.Pointer && t.elem.isOpaque()
	case reflect.Array:
		return t.size == 0 || t.elem.kind != reflect.Pointer && t.elem.isOpaque()
	case reflect.Struct:
		return t.size == 0 || !t.own && standardFormat(t) == nil
	case reflect.Interface:
		return !t.own && t.name != "error" && !strings.HasSuffix(t.name, "interface {}")
	}
	return false
}
