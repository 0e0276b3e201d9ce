package compile

import (
	"fmt"
	"strings"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/text"
	"github.com/ctx/ctx/internal/see/pack"
)

const (
	// statusCost is set aside for the first line and the gravest findings.
	statusCost = 130
	// maxNamed is how many ids a line of the header names.
	maxNamed = 3
)

// frameCost returns the tokens that the text around the symbols should have.
func (j *job) frameCost() int {
	return statusCost + j.count(strings.Join(append(j.preface(), j.tests.lines()...), ""))
}

// reserve returns the tokens that it gets: under a small budget, code comes first.
func (j *job) reserve() int {
	if j.MaxTokens == 0 {
		return j.frameCost()
	}
	return min(j.frameCost(), max(j.MaxTokens/8, min(j.MaxTokens, 36)))
}

// frame puts a header above body and the tests below it. Past the first line,
// it leaves out what would take more than room tokens.
func (j *job) frame(body string, shown []pack.Entry, report *api.SufficiencyReport, basis string, room int) string {
	keep := func(lines ...string) string {
		var b strings.Builder
		for _, line := range lines {
			line = j.p.Redactor.Mask(line)
			if room -= j.count(line); room < 0 {
				room += j.count(line)
				break
			}
			b.WriteString(line)
		}
		return b.String()
	}
	header := j.status(shown, report)
	room -= j.count(header)
	for _, line := range j.preface() {
		header += keep(line)
	}
	var remarks string
	for _, f := range report.Findings {
		if f.Severity != api.SeverityInfo || f.Kind == "no-code-change" {
			header += keep(comment(f.Message + named(f.Symbols)))
		} else if f.Kind == "high-score-dropped" {
			remarks += comment(f.Message)
		}
	}
	if basis != "" {
		header += keep(comment(basis))
	}
	tests := keep(j.tests.lines()...)
	return header + keep(remarks) + body + tests
}

func (j *job) status(shown []pack.Entry, report *api.SufficiencyReport) string {
	related := 0
	for _, e := range shown {
		if e.Form == api.FormFull && !j.isChanged(e.Sym) {
			related++
		}
	}
	return comment(fmt.Sprintf("Context: %d changed, %d related in full. %s", len(j.changed), related, report.Headline()))
}

// preface returns the lines of the header that do not depend on what fits.
func (j *job) preface() []string {
	var lines []string
	for _, line := range [][2]string{{"Task: ", title(j.p.Redactor.Mask(j.Task))}, {"Notes: ", j.Notes}, {"Removed:", named(j.removed)}, {"", string(j.history.Gap)}} {
		if line[1] != "" {
			lines = append(lines, comment(line[0]+j.p.Redactor.Mask(strings.ToValidUTF8(line[1], "\uFFFD"))))
		}
	}
	return lines
}

// title returns the start of a task's first line. The caller has the rest, which may be a whole issue.
func title(task string) string {
	const maxBytes = 160
	first, _, more := strings.Cut(strings.TrimSpace(task), "\n")
	if first = strings.TrimSpace(first); more && len(first) <= maxBytes {
		return first + " …"
	}
	return text.Clip(first, maxBytes)
}

func comment(s string) string {
	return "# " + strings.ReplaceAll(strings.TrimSpace(s), "\n", "\n# ") + "\n"
}

// named returns the first few ids, after a space.
func named(ids []string) string {
	if len(ids) > maxNamed {
		return fmt.Sprintf("%s and %d more", named(ids[:maxNamed]), len(ids)-maxNamed)
	}
	if len(ids) == 0 {
		return ""
	}
	return " " + strings.Join(ids, ", ")
}
