// Package ignore matches paths against patterns written as in .gitignore.
package ignore

import (
	"strconv"
	"strings"
)

// Rules are the patterns of one file on top of those of the folders above it.
// A nil *Rules matches nothing.
type Rules struct {
	above    *Rules
	dir      string // "" or ending in "/"
	patterns []pattern
}

type pattern struct {
	glob string
	// Every match starts with prefix and ends with suffix, which settles most paths without globbing.
	prefix, suffix             string
	negated, dirOnly, anchored bool
}

// With returns r and the patterns in content, which apply below dir: "" for
// the root, or a path that ends in "/".
func (r *Rules) With(dir, content string) *Rules {
	var patterns []pattern
	for line := range strings.Lines(strings.TrimPrefix(content, "\ufeff")) {
		if p, ok := parse(line); ok {
			patterns = append(patterns, p)
		}
	}
	if patterns == nil {
		return r
	}
	return &Rules{r, dir, patterns}
}

// Of returns rules for patterns that apply from the root.
func Of(patterns []string) *Rules {
	return (*Rules)(nil).With("", strings.Join(patterns, "\n"))
}

// String is the same for two sets of rules only if they have the same patterns in the same folders.
func (r *Rules) String() string {
	var b []byte
	for ; r != nil; r = r.above {
		b = strconv.AppendQuote(append(b, '['), r.dir)
		for _, p := range r.patterns {
			b = strconv.AppendBool(strconv.AppendBool(strconv.AppendBool(strconv.AppendQuote(b, p.glob), p.negated), p.dirOnly), p.anchored)
		}
	}
	return string(b)
}

func parse(line string) (p pattern, ok bool) {
	line = strings.TrimRight(line, "\r\n")
	end := len(strings.TrimRight(line, " "))
	escapes := end - len(strings.TrimRight(line[:end], `\`))
	line = line[:min(len(line), end+escapes%2)]
	if line == "" || line[0] == '#' {
		return p, false
	}
	line, p.negated = strings.CutPrefix(line, "!")
	line, p.dirOnly = strings.CutSuffix(line, "/")
	p.anchored = strings.Contains(line, "/")
	line = strings.TrimPrefix(line, "/")
	p.prefix, p.suffix = line, line
	if first := strings.IndexAny(line, `*?[\`); first >= 0 {
		p.prefix, p.suffix = line[:first], strings.TrimPrefix(line[strings.LastIndexAny(line, `*?]\`)+1:], "/")
	}
	p.glob = strings.ReplaceAll(line, `\/`, "/")
	return p, line != ""
}

// Match reports whether the rules name path itself. The last pattern that
// matches decides, and deeper files outrank those above.
func (r *Rules) Match(path string, isDir bool) bool {
	base := path[strings.LastIndexByte(path, '/')+1:]
	for ; r != nil; r = r.above {
		below := strings.TrimPrefix(path, r.dir)
		for i := len(r.patterns) - 1; i >= 0; i-- {
			p, name := &r.patterns[i], base
			if p.anchored {
				name = below
			}
			if (isDir || !p.dirOnly) && strings.HasSuffix(name, p.suffix) && strings.HasPrefix(name, p.prefix) && matches(p.glob, name) {
				return !p.negated
			}
		}
	}
	return false
}

// Covers reports whether the rules name the file at path or a folder above it.
func (r *Rules) Covers(path string) bool {
	if r == nil {
		return false
	}
	for i := range len(path) {
		if path[i] == '/' && r.Match(path[:i], true) {
			return true
		}
	}
	return r.Match(path, false)
}
