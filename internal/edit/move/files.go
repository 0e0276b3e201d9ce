package move

import (
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/refusal"
	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/edit"
	"github.com/ctx/ctx/internal/lang"
	"github.com/ctx/ctx/internal/lang/moving"
)

func (m *mover) moveFiles() error {
	from, to, err := m.ends()
	if err != nil {
		return err
	}
	w := m.work
	if m.project.Repo.IsFolder(from) {
		w.Folder, w.NewFolder = from, to
		err = m.listFolder()
	} else {
		w.Moves[from] = to
	}
	if err != nil {
		return err
	}
	m.chooseLanguages()
	for _, language := range m.languages {
		if err := m.turnTo(language).MoveFiles(w); err != nil {
			return err
		}
	}
	m.followPaths(from, to)
	m.words = []string{moving.Stem(path.Base(from))}
	if name := lang.For(from); name != nil && name.Rules().FolderFile == m.words[0] {
		m.words = append(m.words, path.Base(path.Dir(from)))
	}
	asked := map[moving.Mover]bool{nil: true}
	for _, name := range slices.Sorted(maps.Keys(w.Moves)) {
		if language := moverOf(name); !asked[language] {
			asked[language] = true
			m.doubtScripts(w.Open(name), m.words[len(m.words)-1])
		}
	}
	return nil
}

// leftFolders lists the folders that files move out of, parents first.
func leftFolders(w *moving.Work) (folders []string) {
	for name := range w.Moves {
		for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
			folders = append(folders, dir)
		}
	}
	slices.Sort(folders)
	return slices.Compact(folders)
}

// ends returns the old and the new path. As with mv, a folder that exists takes what moves under its old name.
func (m *mover) ends() (from, to string, err error) {
	r := m.project.Repo
	if from, err = r.Clean(m.File); err != nil {
		return "", "", err
	}
	if info, err := os.Lstat(r.Abs(from)); err == nil && info.Mode()&fs.ModeSymlink != 0 {
		return "", "", refusal.Invalid("%s is a symbolic link, which ctx does not move. Move it with `git mv`.", from)
	}
	if from, err = r.Resolve(from); err != nil {
		return "", "", err
	}
	if !r.IsFolder(from) {
		if _, err = r.ReadBytes(from); err != nil {
			return "", "", err
		}
	}
	if to, err = r.Resolve(m.To); err != nil {
		return "", "", err
	}
	if to != from && (r.IsFolder(to) || strings.HasSuffix(m.To, "/") && !r.IsFolder(from)) {
		to = path.Join(to, path.Base(from))
	}
	_, inside := moving.Below(from, to)
	switch was, now := lang.For(from), lang.For(to); {
	case m.Hash != "":
		err = refusal.Invalid("a hash belongs to a symbol. Give `symbol` too, or leave `hash` out.")
	case inside:
		err = refusal.Invalid("%s cannot move onto or into itself. Choose another path.", from)
	case m.exists(to):
		err = refusal.New(api.NameConflict, "%s exists. Choose another path, or move symbols into it with `ctx move FILE:SYMBOL`.", to)
	case was != nil && !r.IsFolder(from) && (now == nil || now.Family() != was.Family() || moverOf(from) != moverOf(to)):
		err = refusal.Invalid("as %s the file would no longer be %s. Keep its extension, or end a folder's name with a slash.", to, was.Name())
	}
	return from, to, err
}

// listFolder adds the files of the folder. Those that git ignores or the policy excludes stay behind.
func (m *mover) listFolder() error {
	w := m.work
	var left []string
	err := fs.WalkDir(os.DirFS(m.project.Repo.Root), w.Folder, func(name string, entry fs.DirEntry, err error) error {
		_, indexed := w.View.Lookup(name)
		switch why := w.View.WhySkipped(name); {
		case err != nil:
			return err
		case why == api.SkipLink || why == api.SkipNested || why == api.SkipUnreadable:
			return refusal.Invalid("ctx cannot move %s (%s). Move that out of the folder first.", name, why)
		case entry.IsDir():
		case (indexed || why != "" || m.outside.Tracks(name)) && entry.Type().IsRegular() && m.project.Repo.Check(name) == nil:
			w.Moves[name] = w.NewPath(name)
		default:
			left = append(left, name)
		}
		return edit.CheckSize(len(w.Moves), 0)
	})
	if err == nil && len(w.Moves) == 0 {
		return refusal.Invalid("%s holds no file that ctx may move. Move it with `mv`.", w.Folder)
	}
	if len(left) > 0 {
		m.warnings = append(m.warnings, "ignored or excluded files stay behind: "+text.Some(left))
	}
	return err
}

// chooseLanguages involves the languages of the files that move. Any code may name a file that is no source.
func (m *mover) chooseLanguages() {
	w := m.work
	for _, name := range slices.Sorted(maps.Keys(w.Moves)) {
		f := w.Open(name)
		switch l := lang.For(name); {
		case l == nil:
			for _, other := range lang.All() {
				if language := other.(lang.Language).Rules().Move; language != nil {
					m.involve(language)
				}
			}
		case l.Rules().Move == nil:
			f.Doubt(f.Doc.Lines(1, 1), "", "ctx does not follow the imports of "+l.Name())
		default:
			m.involve(l.Rules().Move)
		}
	}
}

// followPaths looks for the old path itself, as settings, scripts and prose spell it:
// from the root, or from the folder of the file that names it.
func (m *mover) followPaths(from, to string) {
	w := m.work
	if w.Folder != "" && !strings.Contains(from, "/") { // one word alone is no path
		w.Respell(from+"/", to+"/", nil)
	} else {
		w.Respell(from, to, nil)
	}
	for _, f := range w.Holding("", path.Base(from)) {
		rest, below := moving.Below(f.Dir(), from)
		if !below || f.Dir() == "." || rest == "." || w.Folder != "" && !strings.Contains(rest, "/") {
			continue
		}
		f.Respell(rest, moving.Relative(path.Dir(f.NewPath()), to), nil)
	}
}
