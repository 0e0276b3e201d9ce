package php

import (
	"bytes"
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/lang/dialect"
	"github.com/ctx/ctx/internal/lang/moving"
)

// A loader is what the nearest composer.json says of loading classes.
type loader struct {
	dir      string
	sections []autoload
}

type autoload struct {
	PSR4     map[string]folders `json:"psr-4"`
	Classmap []string           `json:"classmap"`
}

// folders is one path or several.
type folders []string

// UnmarshalJSON implements [json.Unmarshaler].
func (f *folders) UnmarshalJSON(raw []byte) error {
	if !bytes.HasPrefix(raw, []byte("[")) {
		raw = slices.Concat([]byte("["), raw, []byte("]"))
	}
	return json.Unmarshal(raw, (*[]string)(f))
}

// loaderOf returns the loader for the file at name. It loads nothing if there are no settings, or none that can be read.
func loaderOf(w *moving.Work, name string) loader {
	dir := path.Dir(name)
	for dir != "." && !w.Disk.IsFile(path.Join(dir, "composer.json")) {
		dir = path.Dir(dir)
	}
	var settings struct {
		Autoload    autoload `json:"autoload"`
		Development autoload `json:"autoload-dev"`
	}
	raw, _ := w.Disk.ReadBytes(path.Join(dir, "composer.json"))
	clean, _ := text.Clean(raw)
	_ = json.Unmarshal(clean, &settings) // Composer will say what is wrong with it
	return loader{dir, []autoload{settings.Autoload, settings.Development}}
}

// namespaceOf returns the namespace in which PSR-4 looks for the class of the file at name. The deepest folder of the settings counts.
func (l loader) namespaceOf(m *dialect.Mover, f *moving.File, name string) (namespace string, ok bool) {
	deepest := ""
	for _, section := range l.sections {
		for _, prefix := range slices.Sorted(maps.Keys(section.PSR4)) {
			for _, folder := range section.PSR4[prefix] {
				root := path.Join(l.dir, folder)
				if rest, below := moving.Below(root, path.Dir(name)); below && len(root) > len(deepest) {
					if found, err := m.Below(f, strings.Trim(prefix, `\`), rest); err == nil {
						deepest, namespace, ok = root, found, true
					}
				}
			}
		}
	}
	return namespace, ok
}

// scans reports whether Composer finds every class in the file at name, whatever it is called.
func (l loader) scans(name string) bool {
	return slices.ContainsFunc(slices.Concat(l.sections[0].Classmap, l.sections[1].Classmap), func(folder string) bool {
		_, below := moving.Below(path.Join(l.dir, folder), name)
		return below
	})
}

// spellsPath reports whether the underscores in the name of a class stand for the folders of its file, as PSR-0 has it.
func spellsPath(class, file string) bool {
	return strings.Contains(class, "_") && strings.HasSuffix("/"+file, "/"+strings.ReplaceAll(class, "_", "/")+".php")
}

// keepLoaded sees to it that a symbol is still loaded in its new place, or refuses.
func keepLoaded(r *dialect.Relocation, t dialect.Top) error {
	f, at := t.File, t.NameSpan.Start
	to := f.Home(at).NewPath()
	if to == f.Path {
		return nil
	}
	old, now := loaderOf(r.Work, f.Path), loaderOf(r.Work, to)
	was, mapped := old.namespaceOf(r.Mover, f, f.Path)
	isNamesake := t.Kind.Container() && path.Base(f.Path) == t.Name+".php"
	switch namespace, found := now.namespaceOf(r.Mover, f, to); {
	case t.Kind.Container() && old.scans(f.Path) && now.scans(to):
		r.Work.Note("run `composer dump-autoload`, which lists the place of each class")
	case spellsPath(t.Name, f.Path) && !spellsPath(t.Name, to):
		return f.Refuse(api.InvalidRequest, at, "%s is loaded by its name, which spells its path. Give it the name of its new path with `ctx patch`.", t.Name)
	case isNamesake && (mapped || t.Was != "") && path.Base(to) != t.Name+".php":
		return f.Refuse(api.InvalidRequest, at, "%s is loaded by its name, so it must lie in a file called %[1]s.php. Move it to %s, or give it another name with `ctx rename`.",
			t.Name, path.Join(path.Dir(to), t.Name+".php"))
	case t.Kind.Container() && found && namespace == t.Now && path.Base(to) == t.Name+".php":
	case isNamesake && mapped && was == t.Was && r.Work.Folder == "":
		return f.Refuse(api.InvalidRequest, at, "composer.json has no entry under psr-4 that would load %s from %s. Add one first, or choose another folder.", t.Name, path.Dir(to))
	case t.Leaves():
		requireNewFile(r, t)
	}
	return nil
}

// requireNewFile has the file that a symbol leaves load the one that takes it, so that all who loaded the old one still have it.
func requireNewFile(r *dialect.Relocation, t dialect.Top) {
	f := t.File
	f.Import("require_once __DIR__ . '/" + strings.NewReplacer(`\`, `\\`, "'", `\'`).Replace(moving.Relative(f.Dir(), r.To.Path)) + "';")
	r.Work.Note("%s now requires %s", f.Path, r.To.Path)
	for _, use := range f.Carried() {
		if use.Eager && slices.ContainsFunc(r.Targets(use), func(needed dialect.Top) bool { return needed.File == f && !needed.Leaves() }) {
			f.Doubt(use.Span, "", "the moved code needs this when it is loaded, which is now before the file that defines it")
		}
	}
	if !r.To.New {
		r.To.Doubt(r.To.Doc.Lines(1, 1), "", "this file would be loaded earlier than it is, and must not be loaded again by a plain require")
	}
}
