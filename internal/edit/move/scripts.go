package move

import (
	"path"
	"strings"

	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/lang"
	"github.com/ctx/ctx/internal/lang/moving"
	"github.com/ctx/ctx/internal/lang/rules"
)

// doubtScripts doubts a word in each script that may import f. Having no ending, such a file is read as plain text.
func (m *mover) doubtScripts(f *moving.File, word string) {
	language := lang.For(f.Path)
	if !f.Indexed || language == nil || language.Rules().Rename.ImportedBy == nil {
		return
	}
	for _, id := range m.work.View.Containing(word) {
		name := m.work.View.Path(id)
		if path.Ext(name) != "" {
			continue
		}
		script := m.work.Open(name)
		if !strings.HasPrefix(script.Doc.Source(), "#!") || !language.Rules().Rename.ImportedBy(rules.File{View: m.work.View, ID: f.ID}).Match(script.Src) {
			continue
		}
		for span := range text.Words(script.Src, word) {
			script.Doubt(span, "", "ctx does not link this script")
			break
		}
	}
}
