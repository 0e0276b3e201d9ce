package csharp

import (
	"path"
	"slices"
	"strings"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/facts/syntax"
	"github.com/ctx/ctx/internal/index"
	"github.com/ctx/ctx/internal/lang/dialect"
	"github.com/ctx/ctx/internal/lang/moving"
	"github.com/ctx/ctx/internal/lang/rules"
)

var mover = &dialect.Mover{
	Family: "csharp", Separator: ".", Nested: true, Opens: true, Shared: "global ", Neighbours: neighbours,
	Clauses: clauses, Statement: "namespace %s;", Header: header, Follow: follow, IsExtension: isExtension,
	Import: func(namespace string, _ *facts.Symbol) string { return "using " + namespace + ";" },
	OtherName: func(s *facts.Symbol) string {
		if short, isAttribute := strings.CutSuffix(s.Name, attributeSuffix); isAttribute {
			return short
		}
		return ""
	},
	Place: place,
}

func isExtension(s *facts.Symbol) bool {
	return s.Kind.Callable() && (strings.Contains(s.Signature, "(this ") || strings.Contains(s.Signature, "( this ") || strings.Contains(s.Signature, "] this "))
}

func clauses(root syntax.Node) (found []dialect.Clause) {
	root.Walk(func(n syntax.Node) bool {
		if strings.HasSuffix(n.Kind(), "namespace_declaration") {
			found = append(found, dialect.Clause{Node: n, Name: n.Field("name"), Body: n.Field("body")})
			return true
		}
		return !strings.HasSuffix(n.Kind(), "_declaration")
	})
	return found
}

var nullable = rules.Pattern(`(?m)^#nullable \w+`)

func header(from *moving.File) string {
	if directive := nullable().Find(from.Src[:from.Facts().Outline.Symbols[0].Span.Start]); directive != nil {
		return from.Licence() + string(directive) + "\n\n"
	}
	return from.Licence()
}

// projectOf returns the folder of the nearest project file from dir upwards, or "".
func projectOf(w *moving.Work, dir string) string {
	for ; !slices.ContainsFunc(w.View.InDir(dir), func(id index.FileID) bool { return path.Ext(w.View.Path(id)) == ".csproj" }); dir = path.Dir(dir) {
		if dir == "." {
			return ""
		}
	}
	return dir
}

// place follows the folders below the project. Code that adds to a namespace of the platform keeps it.
func place(m *dialect.Mover, f *moving.File, name, was string) (string, error) {
	w := f.Work()
	project := projectOf(w, f.Dir())
	if w.NewPath(project) == project && projectOf(w, path.Dir(name)) != project {
		f.Doubt(f.Doc.Lines(1, 1), "", leavesProject)
	}
	if first, _, _ := strings.Cut(was, "."); first == "System" || first == "Microsoft" {
		return was, nil
	}
	return m.Mirrored(f, project, path.Dir(name), was)
}

const leavesProject = "the code leaves its project, so it and its users may lack a reference or access"

// follow refuses to part what must stay together: the parts of a partial type, and a type that is local to its file and its users.
func follow(r *dialect.Relocation) error {
	for _, f := range r.Sources {
		for _, t := range r.Tops(f) {
			for _, other := range r.Namesakes(t) {
				if other.Was == t.Was && other.Now != t.Now && dialect.Says(t.Symbol, "partial") {
					return f.Refuse(api.InvalidRequest, t.NameSpan.Start, "%s has another part in %s, which would stay in another namespace. Move their folder, or within it.", t.Name, other.File.Path)
				}
			}
		}
		if r.To != nil && projectOf(r.Work, r.To.Dir()) != projectOf(r.Work, f.Dir()) {
			f.Doubt(f.Doc.Lines(1, 1), "", leavesProject)
		}
	}
	return r.CheckLocal(func(s *facts.Symbol) bool { return dialect.Says(s, "file") })
}
