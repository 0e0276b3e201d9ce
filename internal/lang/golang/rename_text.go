package golang

import (
	"cmp"
	"go/token"
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/graph"
	"github.com/ctx/ctx/internal/index"
	"github.com/ctx/ctx/internal/lang/rules"
)

var (
	// linkname finds the text before the local name of the directive, or before the last name of its remote one.
	linkname = rules.Pattern(`^//go:linkname\s+(?:\S+\s+((?:\S*/)?[^\s./]+)\.(?:\(\*?(\w+)\)\.|(\w+)\.)?)?$`)
	// directive finds a comment that a tool reads.
	directive = rules.Pattern(`^\s*//(?:go:|export )`)
	// setByLinker finds the text before the variable in -X main.version=1.
	setByLinker = rules.Pattern(`-X[\s='"]+\S*\.$`)
)

// refers resolves both names of a linkname directive.
func refers(s rules.Site) *rules.Reference {
	m := linkname().FindStringSubmatch(s.Before())
	if m == nil || !s.InComment() || m[1] == "main" || strings.TrimLeft(s.After(), " \t") == s.After() && s.After() != "" {
		return nil
	}
	return &rules.Reference{Path: graph.Path{Module: m[1], Names: append(strings.Fields(m[2]+m[3]), s.Target.Name)}}
}

// bindsByName knows directives, flags of the linker, and what templates and reflection may call.
func bindsByName(s rules.Site) bool {
	before := s.Before()
	switch {
	case s.InComment():
		return directive().MatchString(before) && !strings.Contains(before, "//go:build") && !strings.Contains(before, "//go:embed")
	case !s.InData():
		return false
	case isType(s.Target.Symbol) && !s.Target.IsMember(): // as %T prints it
		return s.InTest() && strings.HasSuffix(before, s.Target.File.View.Links(s.Target.File.ID).Package+".")
	case s.Target.IsMember():
		return token.IsExported(s.Target.Name) && (s.IsSelected() && s.InTemplate() || strings.HasSuffix(before, `MethodByName("`) || mayBeInterpreted(s)) ||
			s.Target.Kind == api.KindMethod && s.Literal != nil && isExpectation().MatchString(before) ||
			s.Target.Kind == api.KindMethod && strings.HasSuffix(before, `"`+strings.TrimSuffix(s.Target.Qualified, s.Target.Name)) && s.IsLast()
	}
	return s.Target.Kind == api.KindVariable && (setByLinker().MatchString(before) || s.IsSelected() && strings.HasPrefix(s.After(), "=") && strings.Contains(string(s.Src), "-X"))
}

// mayBeInterpreted reports whether a site reads like code, or lies in a file that names the member's type, in a project that takes members by computed names.
func mayBeInterpreted(s rules.Site) bool {
	switch {
	case !s.IsSelected() && !strings.HasPrefix(s.After(), "(") && (!s.InTest() && !s.IsQuoted() || !text.HasWord(s.Src, s.Target.Type().Name)):
		return false
	case s.Target.IsField():
		return s.InProjectWith(fieldByName(), "FieldByName")
	}
	return s.InProjectWith(methodByName(), "MethodByName")
}

// isExpectation finds a call that tells a mock the name of a method.
var isExpectation = rules.Pattern(`\.(?:On|MethodCalled|Assert(?:Not)?Called|AssertNumberOfCalls|Call|RecordCall\w*)\((?:[\w.]+, *)?"$`)

func hasAssembly(f rules.File) bool {
	return slices.ContainsFunc(f.Folder(), func(id index.FileID) bool { return path.Ext(f.View.Path(id)) == ".s" })
}

// derivatives knows assembly, and that decoders match the name of a field in either case.
func derivatives(s rules.Symbol, to string) []rules.Derivative {
	names := assemblyNames(s, to)
	if s.IsField() && serialised(rules.Subject{Symbol: s}) != "" {
		names = append(names, rules.Respellings(s.Name, to, rules.Site.IsKey, rules.LowerFirst, strings.ToLower)...)
	}
	return names
}

// assemblyNames lists what go_asm.h defines for a constant, a struct or a field.
func assemblyNames(s rules.Symbol, to string) (names []rules.Derivative) {
	switch {
	case !hasAssembly(s.File):
	case s.IsField():
		names = append(names, rules.Derivative{Old: s.Owner().Name + "_" + s.Name, New: s.Owner().Name + "_" + to})
	case s.Kind == api.KindConstant:
		names = append(names, rules.Derivative{Old: "const_" + s.Name, New: "const_" + to})
	case s.Kind.Container():
		names = append(names, rules.Derivative{Old: s.Name + "__size", New: to + "__size"})
		for _, field := range s.File.View.Inner(s.File.ID).Symbols {
			if field.Qualified == s.Name+"."+field.Name {
				names = append(names, rules.Derivative{Old: s.Name + "_" + field.Name, New: to + "_" + field.Name})
			}
		}
	}
	return names
}

// parameterOutside knows that assembly names the parameters of the function that it implements.
func parameterOutside(s rules.Subject) *rules.Reliance {
	if s.IsField() {
		return s.Outside
	}
	if function := s.Owner(); function.Kind == api.KindFunction && function.Flags&facts.Inner == 0 && function.HeadEnd >= function.Decl.End && hasAssembly(s.File) {
		return &rules.Reliance{Place: function.Place(), Why: "belongs to a function whose assembly may name it"}
	}
	return nil
}

// importedBy matches the import path of the package of f, or a directive that links to it.
func importedBy(f rules.File) *regexp.Regexp {
	dir, spec := path.Dir(f.Path()), ""
	for {
		if id, ok := f.View.Lookup(path.Join(dir, "go.mod")); ok {
			spec = path.Join(modfile.ModulePath(rules.File{View: f.View, ID: id}.Text()), spec)
			break
		} else if dir == "." {
			break
		}
		dir, spec = path.Dir(dir), path.Join(path.Base(dir), spec)
	}
	return rules.AnyOf(`(?:%s)[".]`, []string{strings.TrimPrefix(spec, "std/")})
}

var (
	findsMember = rules.LookupBy(`\b(?:Method|Field)ByName\(`)
	// methodByName and fieldByName find reflection by a name that is no string, which net/rpc uses too.
	methodByName = rules.Pattern(`\.MethodByName\([\w.]+\)|\brpc\.Register(?:Name)?\(`)
	fieldByName  = rules.Pattern(`\.FieldByName\([\w.]+\)`)
)

func relied(s rules.Symbol) *rules.Reliance {
	switch {
	case !s.IsMember(), !token.IsExported(s.Name) && !s.IsField():
		return nil
	case s.IsField():
		return cmp.Or(s.Joined(findsMember), s.LookedUp(fieldByName()))
	}
	return cmp.Or(s.Joined(findsMember), s.LookedUp(methodByName()))
}
