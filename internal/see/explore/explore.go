// Package explore answers questions about a whole repository: what is in it, where
// a name is defined and used, and which code bears on a question. Each answer
// keeps to a token budget and says what it left out.
package explore

import (
	"context"
	"sort"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/base/refusal"
	"github.com/ctx/ctx/internal/base/tokencount"
	"github.com/ctx/ctx/internal/index"
)

// listTokens is the default budget of a list that is printed: about a hundred rows.
const listTokens = 2000

// listBudget returns the budget of a list. One that is not printed is whole unless a budget is asked for.
func listBudget(ctx context.Context, asked *api.Tokens) int {
	return asked.Or(min(tokencount.PageOf(ctx), listTokens))
}

// A texter is a result, whose text is what a budget bounds.
type texter interface{ Text() string }

// fit returns the result with the most rows, up to n, that keeps to budget, which 0 lifts.
func fit[R texter](n, budget int, build func(rows int) R) (R, error) {
	if budget == 0 {
		return build(n), nil
	}
	if n <= budget { // a row takes at least a token
		if whole := build(n); tokencount.Estimate(whole.Text()) <= budget {
			return whole, nil
		}
	}
	rows := sort.Search(min(n, budget), func(rows int) bool { return tokencount.Estimate(build(rows).Text()) > budget }) - 1
	if rows < 0 {
		var none R
		return none, tooSmall(budget, tokencount.Estimate(build(0).Text()))
	}
	return build(rows), nil
}

func tooSmall(budget, needed int) error {
	return refusal.Invalid("%d tokens cannot hold even the frame of this answer. Raise --max-tokens above %d.", budget, needed)
}

// split returns up to n members of list, never nil, and how many others there are.
func split[T any](list []T, n int) ([]T, int) {
	n = min(n, len(list))
	return append([]T{}, list[:n]...), len(list) - n
}

func entryOf(v *index.View, s index.Sym) api.Symbol { return v.Symbol(s).Entry(v.Path(s.File)) }
