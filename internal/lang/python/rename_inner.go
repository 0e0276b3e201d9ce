package python

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/graph"
	"github.com/ctx/ctx/internal/graph/eval"
	"github.com/ctx/ctx/internal/index"
	"github.com/ctx/ctx/internal/lang/rules"
)

var innerRules = rules.Inner{ByKeyword: byKeyword, Outside: outside, Serialised: serialised, Claims: claims, Doubts: doubts}

var (
	sphinxParameter = rules.Pattern(`[:@](?:param|parameter|arg|argument|key|keyword|type)\s+(?:[^:]*\s)?[\\*]*$`)
	sphinxField     = rules.Pattern(`[:@](?:ivar|cvar|var|vartype)\s+(?:[^:]*\s)?$`)
	// A section of Google's or NumPy's style, and what follows a name at the start of one of its entries.
	section = rules.Pattern(`(?m)^[ \t]*(\w[\w ]*)(?::[ \t]*\r?$|\r?\n[ \t]*-{3,})`)
	entry   = rules.Pattern(`^(?:\s*(?:\(.*\))?\s*:|\s*$)`)
	// computedName finds code that reads or writes an attribute of its object by a name that is not spelled out, and what the name starts with.
	computedName = rules.Pattern(`\b(?:[gs]etattr|__getattribute__|__setattr__)\(\s*(?:self|cls)\s*,\s*(?:f["'](\w*)|["'](\w*)[^"']*["']\s*[+%.]|(\w+)|[^'"\s])`)
	ownDict      = rules.Pattern(`\bvars\(self\)|\bself\.__dict__`)
	// storesKeys finds code that may make attributes of the keywords that it is given.
	storesKeys = rules.Pattern(`\bsetattr\(\s*(?:self|cls)\s*,\s*[^'"\s]|(?:\bvars\(self\)|\bself\.__dict__)\s*(?:\.update|\.setdefault|\[|\|?=)`)
)

// claims knows the tags of docstrings, __slots__, __match_args__ and the names that parametrize lists.
func claims(s rules.InnerSite) bool {
	if str := s.Node.Parent(); s.InString() {
		declared, argument := listedIn(str), str
		if str.Parent().Kind() == "tuple" || str.Parent().Kind() == "list" {
			argument = str.Parent()
		}
		return s.Target.IsField() && (declared == "__slots__" || declared == "__match_args__") ||
			!s.Target.IsField() && isArgument(argument, "parametrize") && argument == argument.Parent().FirstNamed()
	}
	if s.Literal.Kind != facts.Docstring {
		return false
	}
	// The fields of a class body are also the parameters of its generated constructor.
	isParameter := !s.Target.IsField() || s.Target.Flags&facts.Assigned == 0 && !strings.Contains(s.Target.Type().Text(), "def __init__")
	if before := s.Before(); strings.Trim(before, " \t*") != "" {
		return strings.HasPrefix(s.After(), ":") && (isParameter && sphinxParameter().MatchString(before) || s.Target.IsField() && sphinxField().MatchString(before))
	}
	headings := section().FindAllSubmatch(s.Src[s.Literal.Span.Start:s.Span.Start], -1)
	for _, heading := range slices.Backward(headings) {
		switch title := string(heading[1]); {
		case title == "Attributes":
			return s.Target.IsField() && entry().MatchString(s.After())
		case slices.Contains([]string{"Args", "Arguments", "Parameters", "Params", "Keyword Args", "Keyword Arguments", "Other Parameters"}, title):
			return isParameter && entry().MatchString(s.After())
		case eval.IsCapitalised(title):
			return false
		}
	}
	return false
}

// isModel reports whether s is a field that its class declares to pydantic or msgspec, which read it from the annotation.
func isModel(s rules.Symbol) bool {
	return strings.HasPrefix(s.Signature, s.Name+":") && (derives(s.Type(), "BaseModel") || derives(s.Type(), "BaseSettings") || derives(s.Type(), "Struct"))
}

func outside(s rules.Subject) *rules.Reliance {
	switch {
	case !s.IsField():
		return parameterOutside(s)
	case isModel(s.Symbol) && !strings.HasPrefix(s.Name, "model_"):
		return nil
	}
	return s.Outside
}

func serialised(s rules.Subject) string {
	class := s.Type()
	switch {
	case isModel(s.Symbol) && strings.Contains(s.Text(), "alias="):
		return ""
	case isModel(s.Symbol):
		return "a field of a model"
	case derives(class, "TypedDict"):
		return "a key of a TypedDict"
	case derives(class, "NamedTuple"):
		return class.Near(asDict())
	case isEnumMember(s.Symbol) && class.Near(readsEnum(class, "")) != "":
		return "the enum is read by name"
	}
	for _, exit := range s.Graph.Exits(s.Name, s.Places) {
		if eval.WordList(" asdict dump dumps safe_dump vars ").Has(eval.LastWord(exit.Callee)) {
			return exit.Callee
		}
	}
	if strings.Contains(class.Marks(), "dataclass") {
		return class.Near(asDict())
	}
	return ""
}

func isEnumMember(s rules.Symbol) bool {
	return s.Kind == api.KindConstant && derives(s.Type(), "Enum")
}

// readsEnum matches code that takes a member by a computed name which ends with some text, or gives a member its name as a value.
func readsEnum(class rules.Symbol, end string) *regexp.Regexp {
	return rules.AnyOf(`\b(?:%s)(?:\[[^\]'"]*`+end+`\]|\.__members__|\((?:enum\.)?StrEnum\):[^@]*?\bauto\(\))`, []string{class.Name})
}

var asDict = rules.Pattern(`\b_?asdict\b|\b__dict__\b`)

func doubts(subject rules.Subject) rules.Check[rules.InnerSite] {
	if !subject.IsField() {
		if !byKeyword(subject.Symbol) {
			return nil
		}
		return reachOf(subject.Graph, subject.Functions, subject.Name, positionOf(subject)).mayCarry
	}
	class := subject.Type()
	var isDynamic, takesKeywords bool
	if class.Sym.N != facts.ModuleIndex {
		for _, relative := range relatives(class) {
			code := relative.Text()
			isDynamic, takesKeywords = isDynamic || mayCompute(code, subject.Name), takesKeywords || storesKeys().MatchString(code)
		}
	}
	var constructor reach
	if subject.Flags&facts.Assigned == 0 && strings.HasPrefix(subject.Signature, subject.Name+":") && class.Sym.N != facts.ModuleIndex {
		constructor = reachOf(subject.Graph, []index.Sym{class.Sym}, subject.Name, math.MaxInt32)
	}
	isMember := isEnumMember(subject.Symbol)
	return func(s rules.InnerSite) bool {
		switch {
		case subject.Format != "" && s.IsData():
			return true
		case s.InString():
			return s.Fills("string") && (isDynamic || isMember || constructor.spread || namesAttribute(s)) || isInText(s, class.Name) || isDynamic && isPlaceholder(s)
		}
		return slices.ContainsFunc(s.Uses, func(use graph.Use) bool {
			return use.Swallowed && (len(use.Declarations) > 0 && slices.Contains(subject.Places, use.Declarations[0]) || isDynamic && takesKeywords)
		})
	}
}

var changesCase = rules.Pattern(`\.(?:lower|upper|casefold|title|capitalize)\(|\.replace\(["'][-_]["']`)

// respellings knows that a class which computes the names of its attributes, and changes the case of text, may make one from another spelling.
func respellings(s rules.Symbol, to string) []rules.Derivative {
	if s.IsField() && isEnumMember(s) {
		return rules.InOtherLetters(s, to, readsEnum(s.Type(), `\.(?:upper|lower)\(\)`))
	}
	if !s.IsField() || strings.HasPrefix(s.Name, "_") || s.Type().Sym.N == facts.ModuleIndex || !slices.ContainsFunc(relatives(s.Type()), func(class rules.Symbol) bool {
		return changesCase().MatchString(class.Text()) && mayCompute(class.Text(), s.Name)
	}) {
		return nil
	}
	return rules.InOtherCases(s.Name, to, func(at rules.Site) bool { return at.InData() && at.IsDelimited() })
}

// mayCompute reports whether the code of a class may come to an attribute's name without spelling it.
// One that it builds from another start, as in f"visit_{kind}", is not it.
func mayCompute(code, name string) bool {
	return ownDict().MatchString(code) || slices.ContainsFunc(computedName().FindAllStringSubmatch(code, -1), func(m []string) bool {
		if m[3] == "" {
			return strings.HasPrefix(name, m[1]+m[2])
		}
		// A variable counts by what is assigned to it, if nothing else binds its name.
		bindings := regexp.MustCompile(`(?m)^.*\b(?:def|for|as|lambda)\b.*\b`+m[3]+`\b|^\s*`+m[3]+`\s*[,:]|\b`+m[3]+`\s*=\s*(?:f?["'](\w*))?`).FindAllStringSubmatch(code, -1)
		return len(bindings) == 0 || slices.ContainsFunc(bindings, func(binding []string) bool { return strings.HasPrefix(name, binding[1]) })
	})
}

// relatives lists a class with its ancestors and descendants.
func relatives(class rules.Symbol) (all []rules.Symbol) {
	for _, edges := range []func(index.Sym) []graph.Edge{class.Graph.Out, class.Graph.In} {
		line := []index.Sym{class.Sym}
		for i := 0; i < len(line); i++ {
			all = append(all, rules.SymbolOf(class.Graph, line[i]))
			for _, edge := range edges(line[i]) {
				for _, end := range []index.Sym{edge.From, edge.To} {
					if edge.Kind == api.EdgeInherits && end.N != facts.ModuleIndex && !slices.Contains(line, end) {
						line = append(line, end)
					}
				}
			}
		}
	}
	return all
}

// namesAttribute reports whether a string stands where code lists or passes the names of attributes.
func namesAttribute(s rules.InnerSite) bool {
	str := s.Node.Parent()
	holder := str.Parent()
	return (holder.Kind() == "tuple" || holder.Kind() == "list" || holder.Kind() == "set") && mayLoopOverNames().Match(holder.Parent().Bytes()) ||
		isArgument(str, "attrgetter", "field_validator", "validator", "field_serializer") ||
		holder.Kind() == "subscript" && strings.HasSuffix(holder.Field("value").Text(), "__dict__")
}

var mayLoopOverNames = rules.Pattern(`(?i)attr|field|slots`)

// isPlaceholder reports whether a site is a field of a format string: "%(name)s" or "{name}".
func isPlaceholder(s rules.InnerSite) bool {
	return strings.HasSuffix(s.Before(), "%(") || strings.HasSuffix(s.Before(), "{") && strings.IndexAny(s.After(), "}:!.[") == 0
}

// isInText reports whether a site is part of what the class prints as: "Point(name=1)" or "Color.RED".
func isInText(s rules.InnerSite, class string) bool {
	before := s.Before()
	isGenerated := s.Target.Flags&facts.Assigned == 0 && strings.Contains(before, class+"(") && strings.HasPrefix(s.After(), "=")
	return isGenerated || strings.HasSuffix(before, class+".") && s.Target.Kind == api.KindConstant
}
