package golang

import (
	"go/token"
	"path"
	"slices"
	"strings"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/graph"
	"github.com/ctx/ctx/internal/index"
	"github.com/ctx/ctx/internal/lang/rules"
)

func isReserved(s rules.Symbol, name string) bool {
	return !s.IsMember() && !s.IsLocal() && (name == "init" || name == "TestMain" && s.File.View.File(s.File.ID).Test || name == "main" && s.File.View.Links(s.File.ID).Package == "main")
}

func privateTo(s rules.Symbol, name string) *rules.Region {
	if token.IsExported(name) || s.IsLocal() {
		return nil
	}
	return &rules.Region{Kind: "package", Holds: func(file index.FileID, _ text.Span) bool { return inPackageOf(s.File, file) }}
}

func inPackageOf(f rules.File, other index.FileID) bool {
	return path.Dir(f.View.Path(other)) == path.Dir(f.Path()) && f.View.Links(other).Package == f.View.Links(f.ID).Package
}

func opensDoc(before string) bool {
	return slices.Contains([]string{"", "A", "An", "The"}, strings.Trim(before, "/* \t\r\n"))
}

// exampleNames keeps example functions attached to what they show. go vet,
// and so go test, rejects one that names an unknown identifier.
func exampleNames(s rules.Symbol, to string) (places []graph.Place) {
	v, prefix := s.File.View, "Example"+strings.ReplaceAll(s.Qualified, ".", "_")
	for _, file := range s.File.Folder() {
		if !token.IsExported(to) || !(Language{}).IsTest(v.Path(file)) {
			continue
		}
		for _, example := range v.Outline(file).Symbols {
			if example.Kind == api.KindFunction && (example.Name == prefix || strings.HasPrefix(example.Name, prefix+"_")) {
				places = append(places, graph.Place{File: file, Offset: example.NameSpan.Start + len(prefix) - len(s.Name)})
			}
		}
	}
	return places
}

// packageClash finds the name among the imports of any file in the package, and among the fields of a method's receiver.
// For a field, it finds a method of the struct.
func packageClash(s rules.Symbol, group []graph.Place, name string) (graph.Place, bool) {
	v := s.File.View
	for _, file := range s.File.Folder() {
		if !inPackageOf(s.File, file) || s.IsLocal() {
			continue
		}
		for _, method := range v.Outline(file).Symbols {
			if s.IsField() && method.Qualified == strings.TrimSuffix(s.Qualified, s.Name)+name {
				return graph.Place{File: file, Offset: method.NameSpan.Start}, true
			}
		}
		for _, imported := range v.Outline(file).Imports {
			if !s.IsMember() && slices.Contains(imported.Names, name) {
				return graph.Place{File: file, Offset: imported.Span.Start}, true
			}
		}
		links := v.Links(file)
		for _, b := range links.Bindings {
			if links.Strings[b.Name] != name {
				continue
			}
			owner := links.Bindings[links.Scopes[b.Scope].Owner]
			if owner.Kind == facts.BindType && owner.Scope == facts.FileScope && slices.ContainsFunc(group, func(place graph.Place) bool {
				sym := index.Sym{File: place.File, N: v.Outline(place.File).At(place.Offset)}
				return inPackageOf(s.File, sym.File) && v.Symbol(sym).Qualified == links.Strings[owner.Name]+"."+s.Name
			}) {
				return graph.Place{File: file, Offset: int(b.At)}, true
			}
		}
	}
	return graph.Place{}, false
}
