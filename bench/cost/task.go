package main

import (
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/lang"
	"github.com/ctx/ctx/internal/prove/proof"
	"github.com/ctx/ctx/internal/repo"
)

// A commit is an everyday task if it is no larger than this.
const (
	maxFiles = 5
	maxLines = 150
)

// A task is one commit, with all that both scripts know of it.
type task struct {
	commit string
	files  []*file
}

// A file is one changed file.
type file struct {
	path          string
	before, after string // before is empty for a new file
	lines         []string
	parsed        *facts.File // as it was
	hunks         []hunk
	// symbols are to be read: each that changes, and the one above a new definition.
	symbols []*facts.Symbol
	// landmarks are lines to search for, near the changes outside all symbols. Those lie within reach lines of one.
	landmarks []string
	reach     int
}

// A hunk replaces the former lines [first, end), counted from 0.
type hunk struct {
	first, end int
	text       string
}

// readTask returns nil for a commit that is too large, changes no source but tests, or does more than add and edit text files.
func readTask(ctx context.Context, git *repo.Repo, commit string) (*task, error) {
	out, err := git.Git(ctx, "diff-tree", "-r", "-z", "--numstat", "--no-renames", commit+"^", commit)
	if err != nil {
		return nil, err
	}
	t, size := &task{commit: commit}, 0
	for _, row := range repo.Fields(out) {
		cells := strings.SplitN(row, "\t", 3)
		added, binary := strconv.Atoi(cells[0])
		removed, _ := strconv.Atoi(cells[1])
		if size += added + removed; binary != nil || added+removed == 0 {
			return nil, nil
		}
		t.files = append(t.files, &file{path: cells[2]})
	}
	isSource := func(f *file) bool { return lang.For(f.path) != nil && !proof.IsTest(f.path) }
	if len(t.files) > maxFiles || size > maxLines || !slices.ContainsFunc(t.files, isSource) {
		return nil, nil
	}
	for _, f := range t.files {
		before, _ := git.Git(ctx, "cat-file", "blob", commit+"^:"+f.path) // a new file has none
		after, deleted := git.Git(ctx, "cat-file", "blob", commit+":"+f.path)
		if deleted != nil {
			return nil, ctx.Err()
		}
		diff, err := git.Git(ctx, "diff-tree", "--patch", "--unified=0", commit+"^", commit, "--", f.path)
		if err != nil {
			return nil, err
		}
		f.study(string(before), string(after), string(diff))
	}
	return t, nil
}

var hunkHeader = regexp.MustCompile(`(?m)^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@`)

func (f *file) study(before, after, diff string) {
	f.before, f.after, f.lines = before, after, slices.Collect(strings.Lines(before))
	f.parsed = lang.Parse(f.path, text.Plain([]byte(before)))
	span := func(start, count string) (first, end int) {
		first, _ = strconv.Atoi(start)
		n, err := strconv.Atoi(count)
		if err != nil {
			n = 1
		}
		if n > 0 {
			first--
		}
		return first, first + n
	}
	now := slices.Collect(strings.Lines(after))
	for _, m := range hunkHeader.FindAllStringSubmatch(diff, -1) {
		first, end := span(m[1], m[2])
		from, to := span(m[3], m[4])
		f.hunks = append(f.hunks, hunk{first, end, strings.Join(now[from:to], "")})
	}
	if before != "" {
		for _, h := range f.hunks {
			f.place(h)
		}
	}
}

func (f *file) text(first, end int) string { return strings.Join(f.lines[first:end], "") }

func (f *file) isBlank(line int) bool { return strings.TrimSpace(f.lines[line]) == "" }

// symbolAt returns the outermost symbol around a line that is no mere holder of members, or nil.
// A document has none: its sections are too long to read for the sake of a line.
func (f *file) symbolAt(line int) *facts.Symbol {
	if f.parsed.Format != nil {
		return nil
	}
	all := f.parsed.Outline.Symbols
	for i := range all {
		holdsMembers := i+1 < len(all) && all[i+1].Parent == i && !all[i].Kind.Callable()
		if all[i].StartLine <= line+1 && line+1 <= all[i].EndLine && !holdsMembers {
			return &all[i]
		}
	}
	return nil
}

// place notes what must be read before a hunk can be written.
func (f *file) place(h hunk) {
	first, end := h.first, h.end
	if strings.TrimSpace(f.text(first, end)) == "" { // an addition is known by the line above it
		first = max(first-1, 0)
		for first > 0 && f.isBlank(first) {
			first--
		}
		end = first + 1
	}
	outside := false
	for line := first; line < end; line++ {
		if s := f.symbolAt(line); s == nil {
			outside = outside || !f.isBlank(line)
		} else if !slices.Contains(f.symbols, s) {
			f.symbols = append(f.symbols, s)
		}
	}
	if outside {
		f.addLandmark(first, end)
	}
}

// addLandmark takes the line nearest to the middle of some lines that the file has only once.
func (f *file) addLandmark(first, end int) {
	const margin = 2
	for distance := range len(f.lines) {
		for _, line := range []int{(first+end)/2 - distance, (first+end)/2 + distance} {
			if line < 0 || line >= len(f.lines) {
				continue
			}
			if mark := strings.TrimSpace(f.lines[line]); mark != "" && strings.Count(f.before, mark) == 1 {
				f.landmarks, f.reach = append(f.landmarks, regexp.QuoteMeta(mark)), max(f.reach, line-first+margin, end-1-line+margin)
				return
			}
		}
	}
}

// quotes widens hunks by the fewest whole lines that make their former text unique within the lines [low, high).
// Hunks that then touch, or lie a line apart, become one.
func (f *file) quotes(hunks []hunk, low, high int) (quoted []hunk) {
	for _, h := range hunks {
		for {
			floor := low
			if len(quoted) > 0 {
				floor = quoted[len(quoted)-1].end
			}
			if len(quoted) == 0 || h.first > floor+1 {
				if wide, ok := f.widen(h, floor, nextStart(hunks, h.end, high), f.text(low, high)); ok || len(quoted) == 0 {
					quoted = append(quoted, wide)
					break
				}
			}
			last := quoted[len(quoted)-1]
			quoted, h = quoted[:len(quoted)-1], hunk{last.first, h.end, last.text + f.text(last.end, h.first) + h.text}
		}
	}
	return quoted
}

func nextStart(hunks []hunk, after, high int) int {
	if i := slices.IndexFunc(hunks, func(h hunk) bool { return h.first > after }); i >= 0 {
		return hunks[i].first
	}
	return high
}

// widen stays within the lines [floor, ceiling), and takes them all if nothing less is unique in scope.
func (f *file) widen(h hunk, floor, ceiling int, scope string) (wide hunk, unique bool) {
	grow := func(first, end int) hunk {
		return hunk{first, end, f.text(first, h.first) + h.text + f.text(h.end, end)}
	}
	for extra := 0; extra <= h.first-floor+ceiling-h.end; extra++ {
		for above := min(extra, h.first-floor); above >= 0 && h.end+extra-above <= ceiling; above-- {
			wide = grow(h.first-above, h.end+extra-above)
			if old := f.text(wide.first, wide.end); strings.TrimSpace(old) != "" && strings.Index(scope, old) == strings.LastIndex(scope, old) {
				return wide, true
			}
		}
	}
	return grow(floor, ceiling), false
}
