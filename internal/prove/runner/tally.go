package runner

import (
	"slices"
	"strconv"
	"strings"
)

// MaxLines is the most lines of output that are shown of a failure.
const MaxLines = 24

// A Tally is what a runner's output for people says.
type Tally struct {
	Counted     bool // it says how many tests ran
	Ran, Failed int
	Failures    []string
	Lines       []string // why they failed, if the runner can tell
}

// Add counts tests.
func (t *Tally) Add(ran, failed int) { t.Counted, t.Ran, t.Failed = true, t.Ran+ran, t.Failed+failed }

// Count adds up the numbers in line that stand before one of the labels, as in "3 passed".
func Count(line string, labels ...string) int {
	total := 0
	fields := strings.Fields(line)
	for i := 1; i < len(fields); i++ {
		if n, err := strconv.Atoi(fields[i-1]); err == nil && n > 0 && slices.Contains(labels, strings.TrimRight(fields[i], ",;")) {
			total += n
		}
	}
	return total
}

// Number returns the number that follows label in line, as in "skipped=3", or 0.
func Number(line, label string) int {
	_, rest, _ := strings.Cut(line, label)
	n, _ := strconv.Atoi(rest[:len(rest)-len(strings.TrimLeft(rest, "0123456789"))])
	return n
}

// Between returns what follows prefix at the start of line, up to the first stop if there is one.
func Between(line, prefix, stop string) (string, bool) {
	rest, ok := strings.CutPrefix(line, prefix)
	rest, _, _ = strings.Cut(rest, stop)
	return strings.TrimSpace(rest), ok
}

// Explain notes as Lines those between each line that opens and the next that closes, except for noise, which may be nil.
func (t *Tally) Explain(lines []string, opens, closes, noise func(line string) bool) {
	open := false
	for _, line := range lines {
		if open = open && !closes(line); open && (noise == nil || !noise(line)) {
			t.Lines = append(t.Lines, line)
		}
		open = open || opens(line)
	}
}

// NameFailure notes the test that a line with one of the prefixes names.
func (t *Tally) NameFailure(line, stop string, prefixes ...string) {
	for _, prefix := range prefixes {
		if name, ok := Between(line, prefix, stop); ok && name != "" {
			t.Failures = append(t.Failures, name)
		}
	}
}
