// Package stats sums up the samples of a benchmark.
package stats

import (
	"cmp"
	"slices"
)

// Median returns the middle value, or the greater of the two. There must be at least one.
func Median[T cmp.Ordered](values []T) T { return slices.Sorted(slices.Values(values))[len(values)/2] }
