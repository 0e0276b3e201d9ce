package testedit

import (
	"slices"

	"github.com/ctx/ctx/internal/lang/code"
)

// visit collects the checks in n that can be reached and can fail. guards counts the conditions on the way to n.
func (r *reader) visit(n *code.Node, guards int) {
	if n == nil || n.IsToken() {
		return
	}
	if r.rules.Skips.Holds(n) {
		r.skips = append(r.skips, n.Above(code.If).Get(code.Condition).Text()+" "+n.Text())
		return
	}
	if a := r.rules.Assertion(n); a.Relation != 0 {
		r.assertion(n, a, guards)
		return
	}
	if r.rules.Catches != nil {
		if body, handler := r.rules.Catches(n); body != nil {
			r.catcher(body, handler, guards)
			return
		}
	}
	switch {
	case n.Is(code.Block):
		r.block(n, guards)
	case n.Is(code.If):
		r.branch(n, guards)
	case n.Is(code.Loop):
		r.loop(n, guards)
	case n.Is(code.Function) && r.isNeverCalled(n):
		r.muted++
	default:
		if n.Is(code.Call) {
			r.call(n, guards)
		}
		r.wrapper(n)
		r.visitAll(n.Children, guards)
	}
}

func (r *reader) visitAll(nodes []*code.Node, guards int) {
	for _, n := range nodes {
		r.visit(n, guards)
	}
}

func (r *reader) assertion(n *code.Node, a code.Assertion, guards int) {
	r.asserts[n] = true
	if call := a.Expected.Above(code.Call); call != nil {
		r.asserts[call] = true
	}
	for _, c := range r.checksOf(n, a) {
		c.guards += guards
		r.checks = append(r.checks, c)
		r.reached.add(c.strength, 1)
	}
	if a.Relation != code.Raises { // what fails in there is what it expects
		r.visitAll(n.Children, guards)
	} else if a.Actual.Find(r.isAssertion) != nil {
		r.muted++
	} else if chain := a.Expected.Chain(); len(chain) > 0 {
		r.raises = append(r.raises, chain[len(chain)-1])
	} else if a.Expected.Is(code.String) {
		r.raises = append(r.raises, a.Expected.Unquoted())
	}
}

func (r *reader) isAssertion(n *code.Node) bool {
	return !n.IsToken() && r.rules.Assertion(n).Relation != 0
}

func (r *reader) canFail(n *code.Node) bool {
	return n.Find(func(n *code.Node) bool { return n.Is(code.Throw) || r.isAssertion(n) }) != nil
}

func (r *reader) catcher(body, handler *code.Node, guards int) {
	if r.canFail(handler) {
		r.visit(body, guards+1)
	} else {
		r.muted++
	}
	if handler != nil {
		r.visitAll(handler.Children, guards+1)
	}
}

// call adds what a helper checks.
func (r *reader) call(n *code.Node, guards int) {
	if r.rules.Repeats != nil {
		r.addTable(r.rules.Repeats(n))
	}
	reached := tally{}
	if fn := r.file.helperOf(n); fn != nil {
		helper := r.file.helperShape(fn)
		r.helpers[n.Callee()], reached = helper, helper.reached
		r.skips = append(r.skips, helper.skips...)
	} else if code.SoundsLikeCheck(n.Callee()) && n.Parent != nil && n.Parent.Parent.Is(code.Block) && !n.Parent.Is(code.Assign) {
		reached.add(exact, 1)
	}
	if reached != (tally{}) {
		r.checks = append(r.checks, check{strength: exact, actual: n.Text(), guards: guards})
		r.reached.merge(reached)
	}
}

// wrapper counts a function of the file that swallows failures, if n decorates the test with it or hands it code to run.
func (r *reader) wrapper(n *code.Node) {
	isCode := func(arg *code.Node) bool { return arg.Is(code.Function) }
	var fn *code.Node
	switch {
	case n.Is(code.Decorator):
		fn = code.At(r.file.definitions(n.Find(func(n *code.Node) bool { return n.Is(code.Name) })), -1)
	case n.Is(code.Call) && slices.ContainsFunc(n.Args(), isCode):
		fn = r.file.helperOf(n)
	}
	if fn.Is(code.Function) {
		r.muted += r.file.helperShape(fn).muted
	}
}

// isNeverCalled reports whether fn has a name that nothing else in the test mentions, and would check something.
func (r *reader) isNeverCalled(fn *code.Node) bool {
	name := nameOf(fn)
	if fn.Parent.Is(code.Assign) {
		name = nameOf(fn.Parent)
	}
	block := fn.Above(code.Block)
	isLocal := block != nil && block.Parent.Is(code.Function) && !fn.Parent.Is(code.List) && fn.Parent.Child(code.Decorator) == nil
	return isLocal && name != "" && (name == "_" || r.mentions[name] == 1) && r.canFail(fn)
}

func (r *reader) block(n *code.Node, guards int) {
	statements := n.Items()
	for i, stmt := range statements {
		r.visit(stmt, guards)
		switch {
		case i == len(statements)-1:
		case leaves(stmt):
			r.muted++
			return
		case stmt.Is(code.If) || stmt.Item(0).Is(code.If):
			// A way out that does not fail the test is one more condition for all below it.
			if stmt.Find(isWayOut(stmt)) != nil && !r.canFail(stmt) && stmt.Find(r.rules.Skips.Holds) == nil {
				guards++
			}
		}
	}
}

func leaves(stmt *code.Node) bool {
	return stmt.Is(code.Leave) || len(stmt.Items()) == 1 && stmt.Item(0).Is(code.Leave)
}

func isWayOut(stmt *code.Node) func(*code.Node) bool {
	return func(n *code.Node) bool {
		return n.Is(code.Leave) && n.Above(code.Function) == stmt.Above(code.Function)
	}
}

func (r *reader) branch(n *code.Node, guards int) {
	condition := n.Get(code.Condition)
	for _, part := range n.Children {
		switch holds, known := truthOf(condition); {
		case part.Field != code.Then && part.Field != code.Else:
			r.visit(part, guards)
		case known && holds != (part.Field == code.Then):
			r.muted++
		default:
			r.visit(part, guards+narrowness(condition))
		}
	}
}

func (r *reader) loop(n *code.Node, guards int) {
	body := n.Get(code.Body)
	if holds, known := truthOf(n.Get(code.Condition)); known && !holds {
		r.muted++
		return
	}
	for _, part := range n.Children {
		if part != body {
			r.addTable(part)
			r.visit(part, guards)
			guards += narrowness(part) - 1
		}
	}
	r.visit(body, guards+1)
}

// narrowness counts a condition, and each "and" or slice by which it lets less through.
func narrowness(n *code.Node) int {
	count := 1
	n.Walk(func(n *code.Node) bool {
		if n.Is(code.Index) || n.Is(code.Sign) && slices.Contains(conjunctions, n.Token) {
			count++
		}
		return !n.Is(code.List)
	})
	return count
}
