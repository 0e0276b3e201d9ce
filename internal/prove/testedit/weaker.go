package testedit

import (
	"bytes"
	"slices"
)

// weaker reports whether now checks less than old, leaving aside changes inside their helpers.
func weaker(old, now *shape) bool {
	switch {
	case now.rows < old.rows && now.reached[trivial] <= old.reached[trivial], now.muted > old.muted:
		return true
	case old.sum == now.sum:
		return false
	}
	lost := tallyOf(now.checks).below(tallyOf(old.checks)) && now.reached.below(old.reached)
	return lost || loosened(old.checks, now.checks) || now.frame < old.frame && isSubsequence(now.tokens, old.tokens)
}

// expectsNewError reports whether a test now expects an error that the change newly names in the source.
// Its checks of a result then go, since there is none.
func expectsNewError(old, now *shape, sources []Versions) bool {
	return now.muted <= old.muted && now.rows >= old.rows && len(now.raises) > len(old.raises) &&
		slices.ContainsFunc(now.raises, func(name string) bool {
			return name != "" && !slices.Contains(old.raises, name) && slices.ContainsFunc(sources, func(f Versions) bool {
				return bytes.Count(f.After, []byte(name)) > bytes.Count(f.Before, []byte(name))
			})
		})
}

func tallyOf(checks []check) (t tally) {
	for _, c := range checks {
		t.add(c.strength, 1)
	}
	return t
}

// loosened reports whether a check gave way to one of the same value that lets more pass, whatever else was added.
func loosened(old, now []check) bool {
	unmatched := map[check]int{}
	for _, c := range old {
		unmatched[c]++
	}
	best := map[string]check{} // of the new checks, by what they look at
	for _, c := range now {
		if unmatched[c] > 0 {
			unmatched[c]--
		} else if known, ok := best[c.actual]; !ok || looser(known, c) {
			best[c.actual] = c
		}
	}
	for c, count := range unmatched {
		if successor, ok := best[c.actual]; count > 0 && ok && looser(successor, c) {
			return true
		}
	}
	return false
}

func looser(a, b check) bool {
	return a.strength < b.strength || a.strength == b.strength && a.guards > b.guards
}

func isSubsequence(part, whole []string) bool {
	for _, token := range whole {
		if len(part) > 0 && part[0] == token {
			part = part[1:]
		}
	}
	return len(part) == 0
}

// helperVerdicts remembers, for the old and the new shape of a helper, whether it was weakened.
type helperVerdicts map[[2]*shape]bool

// anyWeaker reports whether a helper that both versions call, at any depth, was weakened.
func (v helperVerdicts) anyWeaker(old, now *shape) bool {
	for name, was := range old.helpers {
		is := now.helpers[name]
		if is == nil || len(was.checks) == 0 {
			continue
		}
		both := [2]*shape{was, is}
		if _, known := v[both]; !known {
			v[both] = weaker(was, is) || v.anyWeaker(was, is)
		}
		if v[both] {
			return true
		}
	}
	return false
}
