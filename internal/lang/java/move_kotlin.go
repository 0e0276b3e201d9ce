package java

import (
	"strings"

	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/facts/syntax"
	"github.com/ctx/ctx/internal/graph"
	"github.com/ctx/ctx/internal/lang/dialect"
	"github.com/ctx/ctx/internal/lang/moving"
)

// packages describes Java's packages to the code that rewrites the imports of the family's other languages.
var packages = &dialect.Mover{
	Family: family, Separator: ".", Opens: true,
	Clauses: func(root syntax.Node) []dialect.Clause {
		clause := root.Child("package_declaration")
		for n := range clause.NamedChildren() {
			if strings.HasSuffix(n.Kind(), "identifier") {
				return []dialect.Clause{{Node: clause, Name: n}}
			}
		}
		return nil
	},
	Import:      func(pkg string, s *facts.Symbol) string { return qualify(pkg, s.Name) },
	IsExtension: func(*facts.Symbol) bool { return false },
}

// followInKotlin makes the Kotlin users of the moved types follow. left lists the packages that these leave.
func (r *relocation) followInKotlin(sources []*moving.File, left []string) error {
	for _, pkg := range left {
		for _, id := range r.w.View.Mentioning(facts.PackageKey(pkg)) {
			if f := r.w.Open(r.w.View.Path(id)); !r.w.Follows(f.Path) && r.w.View.File(id).Family == family {
				if err := r.checkKotlinAccess(f); err != nil {
					return err
				}
			}
		}
	}
	for _, f := range sources {
		r.importFacades(f)
	}
	return packages.FollowInOthers(r.w, sources, r.packages)
}

// checkKotlinAccess refuses if a Kotlin file of the old package uses what that package alone may see of the moved types.
func (r *relocation) checkKotlinAccess(f *moving.File) error {
	for _, use := range f.References() {
		for _, place := range use.Declarations {
			owner := r.w.Open(r.w.View.Path(place.File))
			c := crossing{f, owner, use.Span.Start, owner.NodeAt(place.Offset).Parent()}
			if !r.w.Follows(owner.Path) || !r.splits(c) || !c.declaration.Field("name").OK() {
				continue
			}
			if access := accessOf(c.declaration); access == inPackage || access == protected && use.Position != graph.Bare {
				return c.refuse(c.declaration)
			}
			for member := range c.declaration.Field("body").NamedChildren() {
				if member.Kind() == "constructor_declaration" && (accessOf(member) == inPackage || accessOf(member) == protected) && strings.HasPrefix(string(f.Src[use.Span.End:]), "(") {
					f.Doubt(use.Span, "", "it may call a constructor that is private to the old package")
				}
			}
		}
	}
	return nil
}

// importFacades imports the classes, such as PriceKt, by which moved code knows the Kotlin functions of its old package.
func (r *relocation) importFacades(f *moving.File) {
	view := r.w.View
	for _, use := range f.References() {
		if use.Position != graph.Selected || len(use.Targets) == 0 || r.packageAt(f, use.Span.Start) == packageOf(f) {
			continue
		}
		target, facade := use.Targets[0], f.NodeAt(use.Span.Start).Parent().First()
		if s := view.Symbol(target); facade.Kind() == "identifier" && s.Parent == facts.ModuleIndex && !s.Kind.Container() && view.Links(target.File).Package == packageOf(f) {
			f.Home(use.Span.Start).Import(qualify(packageOf(f), facade.Text()))
		}
	}
}
