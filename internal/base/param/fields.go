package param

import (
	"reflect"
	"slices"
	"strings"
	"sync"
)

// A Field is one member of a request, described by its struct tags:
//
//	json:"name"   its name; a flag takes the same name in either spelling
//	help:"..."    one line for --help and for tool schemas
//	arg:"FILE"    it is a positional argument too; a slice takes all that are left
//	enum:"a,b"    the values that it may have
//	required:"true"  it must be given; api.Validate checks this and enum
//	alias:"a,b"   more names for its flag
//	short:"i"     the one letter of its short flag
//	cli:"..."     options for the command line, separated by commas:
//	    path        a path in the repository, tried from the current folder and the root
//	    target      likewise, but it may not exist yet
//	    id          a symbol id or a repo: address, whose path is tried likewise
//	    list        the flag takes a,b and a b as well as being repeated
//	    argv        the arguments after "--", or after the positional ones
//	    file=NAME   --NAME FILE reads the value from FILE, or from stdin for "-". Text is
//	                cleaned, a []byte is kept exact, and any other type is decoded as JSON.
//	    file        the flag or argument itself names such a file
//	    source      that file is read as source, so the path policy applies
//	    stdin       the value is read from stdin if no flag gave it and there is no argument
//	    dash        the value "-" stands for what is on stdin
//	    -           no flag
type Field struct {
	Name  string
	Type  reflect.Type
	Index []int
	Tag   reflect.StructTag
}

// Fields lists the JSON fields of a struct type, those of embedded structs included.
func Fields(t reflect.Type) []Field {
	fields, ok := fieldsByType.Load(t)
	if !ok {
		fields, _ = fieldsByType.LoadOrStore(t, readFields(t))
	}
	return slices.Clone(fields.([]Field))
}

var fieldsByType sync.Map

func readFields(t reflect.Type) []Field {
	var fields []Field
	for _, f := range reflect.VisibleFields(t) {
		name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
		if !f.IsExported() || name == "-" || f.Anonymous && name == "" {
			continue
		}
		if name == "" {
			name = f.Name
		}
		fields = append(fields, Field{name, f.Type, f.Index, f.Tag})
	}
	return fields
}

// List returns the comma-separated values of a tag.
func (f Field) List(tag string) []string {
	return strings.FieldsFunc(f.Tag.Get(tag), func(r rune) bool { return r == ',' })
}

// Has reports whether the cli tag has the option.
func (f Field) Has(option string) bool { return slices.Contains(f.List("cli"), option) }

// Required reports whether a request must give the field.
func (f Field) Required() bool { return f.Tag.Get("required") != "" }

// FileFlag returns the NAME of the option file=NAME, or "".
func (f Field) FileFlag() string {
	for _, option := range f.List("cli") {
		if name, ok := strings.CutPrefix(option, "file="); ok {
			return name
		}
	}
	return ""
}

// Kebab spells lineHashes and line_hashes as line-hashes.
func Kebab(name string) string {
	var b strings.Builder
	for i, r := range name {
		switch {
		case r == '_':
			b.WriteByte('-')
		case 'A' <= r && r <= 'Z':
			if i > 0 && 'a' <= name[i-1] && name[i-1] <= 'z' {
				b.WriteByte('-')
			}
			b.WriteRune(r - 'A' + 'a')
		default:
			b.WriteRune(r)
		}
	}
	return b.String()
}

// SameName reports whether a and b are spellings of one name.
func SameName(a, b string) bool { return a == b || Kebab(a) == Kebab(b) }
