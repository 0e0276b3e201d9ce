package java

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/graph"
	"github.com/ctx/ctx/internal/graph/eval"
	"github.com/ctx/ctx/internal/lang/rules"
)

var (
	// docLink finds the text before the name that a tag of Javadoc refers to, or before one of its parameter types.
	docLink = rules.Pattern(`(?:\{@(?:link|linkplain|value)|@see|@throws|@exception)[\s*]+(?:(#)|[\w.]*#\w+\([^)]*)?$`)
	// arguments finds the parameter types after the name of a method.
	arguments = rules.Pattern(`^\(([^)]*)\)`)
	// typeArguments finds the innermost type arguments, or an annotation.
	typeArguments = rules.Pattern(`<[^<>]*>|@[\w.]+(?:\([^()]*\))?`)
	// reflective finds the text before a string by which reflection finds a method.
	reflective = rules.Pattern(`(?:[mM]ethod|findVirtual|findStatic|findSpecial|[iI]nvoke)\w*\([^()]*"$`)
	// asksName finds code that reads the name of a class, and a record, which prints it.
	asksName = rules.Pattern(`\bgetSimpleName\(|\bgetClass\(\)\.get(?:Canonical)?Name\(|^[^{]*\brecord \w+`)
	// methodByName and fieldByName find reflection on a class itself, by a name that is no string.
	methodByName = rules.Pattern(`(?:getClass\(\)|\.class)\s*\.get(?:Declared)?Method\(\s*[\w.]+\s*[,)]`)
	fieldByName  = rules.Pattern(`(?:getClass\(\)|\.class)\s*\.get(?:Declared)?Field\(\s*[\w.]+\s*\)`)
	// generator finds an annotation with which Lombok writes accessors or a builder.
	generator = rules.Pattern(`@(?:lombok\.(?:\w+\.)?)?(Data|Value|Getter|Setter|With|Builder|SuperBuilder|Accessors|FieldNameConstants|Singular)\b`)
)

const (
	// sources are the annotations of JUnit whose strings name a member.
	sources eval.WordList = " MethodSource FieldSource EnabledIf DisabledIf "
	// prose are the annotations whose strings name nothing in the code.
	prose eval.WordList = " Category Column CsvSource Deprecated Description Disabled DisplayName Ignore JsonAlias JsonProperty JsonbProperty " +
		"ParameterizedTest SerializedName SuppressWarnings Table Tag ValueSource XmlAttribute XmlElement XmlRootElement "
)

// annotationOf returns the simple name of the annotation that holds a site, or "".
func annotationOf(s rules.Site) string {
	return eval.LastWord(s.Above("annotation").Field("name").Text())
}

// refers resolves the links of Javadoc, and the members that JUnit's annotations name.
func refers(s rules.Site) *rules.Reference {
	names, before := s.Names()
	isMember := strings.HasSuffix(s.Before(), "#")
	ref := &rules.Reference{Path: graph.Path{Names: names, Space: facts.TypeSpace}}
	switch annotation := annotationOf(s); {
	case s.InComment():
		start := s.Span.Start - len(s.Before()) + len(before)
		if !docLink().Match(s.Src[max(s.Literal.Span.Start, start-200):start]) {
			return nil
		}
		ref.Loose = true
	case s.InData() && sources.Has(annotation) && strings.HasSuffix(before, `"`):
		isMember = isMember || len(names) == 1 && !strings.HasPrefix(s.After(), "#") && !strings.HasPrefix(s.After(), ".")
	default:
		return nil
	}
	if isMember {
		ref.Space = facts.MethodSpace | facts.ValueSpace
		listed := arguments().FindSubmatch(s.Src[s.Span.End:s.Literal.Span.End])
		ref.Fits = func(member rules.Symbol) bool {
			if listed == nil {
				return member.Kind.Callable() == (!s.InComment() && annotationOf(s) != "FieldSource")
			}
			return member.Kind.Callable() && slices.Equal(simpleTypes(string(listed[1])), declaredTypes(member))
		}
		if listed != nil {
			ref.Space = facts.MethodSpace
		}
	}
	return ref
}

func declaredTypes(method rules.Symbol) []string {
	head := withoutTypeArguments(string(method.File.Source()[method.NameSpan.End:max(method.NameSpan.End, method.HeadEnd)]))
	if listed := arguments().FindStringSubmatch(strings.TrimSpace(head)); listed != nil {
		return simpleTypes(listed[1])
	}
	return nil
}

func withoutTypeArguments(code string) string {
	for typeArguments().MatchString(code) {
		code = typeArguments().ReplaceAllString(code, "")
	}
	return code
}

// simpleTypes returns the type of each parameter in a list, without its package and type arguments.
func simpleTypes(list string) (types []string) {
	for parameter := range strings.SplitSeq(strings.NewReplacer("final ", "", "...", "[] ", "*", "").Replace(withoutTypeArguments(list)), ",") {
		if words := strings.Fields(parameter); len(words) > 0 {
			types = append(types, eval.LastWord(words[0]))
		}
	}
	return types
}

// bindsByName knows the strings of annotations, reflection, expressions in templates, and the qualified name of a class.
func bindsByName(s rules.Site) bool {
	before := s.Before()
	switch annotation := annotationOf(s); {
	case !s.InData():
		return false
	case !s.Target.IsMember() || s.Target.Kind.Container():
		return s.MayBeOwnName(asksName()) || strings.HasSuffix(before, s.Target.File.View.Links(s.Target.File.ID).Package+".") && s.IsSelected() ||
			s.Target.IsMember() && (strings.HasSuffix(before, s.Target.Owner().Name+"$") || strings.HasSuffix(before, s.Target.Owner().Name+"."))
	case annotation != "":
		isOwn := s.Path == s.Target.File.Path() && s.Target.Span.Covers(s.Span) && s.Span.End < s.Target.NameSpan.Start
		return !prose.Has(annotation) && !isOwn && (s.IsQuoted() || s.IsSelected() || strings.HasSuffix(before, "#") || strings.HasPrefix(s.After(), "("))
	case s.Literal == nil && path.Ext(s.Path) == ".xml" && s.IsQuoted() && strings.HasSuffix(before[:len(before)-1], "="):
		return strings.Contains(string(s.Src), s.Target.Type().Name)
	}
	return inTemplate(s) || s.Target.Kind == api.KindMethod && s.IsQuoted() && reflective().MatchString(before)
}

func inTemplate(s rules.Site) bool {
	return s.IsSelected() && s.InTemplate() && path.Base(s.Path) != "pom.xml"
}

// relied knows the methods that are found by their names: native ones, and those that a bare @MethodSource pairs, and those of reflection.
func relied(s rules.Symbol) *rules.Reliance {
	if s.IsField() {
		return cmp.Or(queried(s), s.LookedUp(fieldByName()))
	}
	if s.Kind != api.KindMethod {
		return nil
	}
	if found := cmp.Or(s.Joined(findsMethod), s.LookedUp(methodByName())); found != nil {
		return found
	}
	if slices.Contains(strings.Fields(s.Signature), "native") {
		return &rules.Reliance{Place: s.Place(), Why: "is linked by its name to native code"}
	}
	for _, other := range s.File.View.Outline(s.File.ID).Symbols {
		if other.Qualified == s.Qualified && bareSource().Match(s.File.Source()[other.Span.Start:other.NameSpan.Start]) {
			return &rules.Reliance{Place: graph.Place{File: s.File.ID, Offset: other.NameSpan.Start}, Why: "is paired by its name through @MethodSource"}
		}
	}
	return KnownAs(s, Properties(s.Name))
}

var findsMethod = rules.LookupBy(`\bget(?:Declared)?Method\(`)

// queried finds a method of a repository of the field's class, such as findByEmail, from whose name Spring Data makes a query.
func queried(field rules.Symbol) *rules.Reliance {
	v, class := field.File.View, field.Type().Name
	query := rules.AnyOf(`^(?:find|read|get|query|search|stream|count|exists|delete|remove)\w*By\w*%s(?:[A-Z_]|$)`, []string{rules.UpperFirst(field.Name)})
	for _, file := range v.Mentioning(class) {
		symbols := v.Outline(file).Symbols
		for _, method := range symbols {
			if method.Parent != facts.ModuleIndex && method.Flags&facts.Bodiless != 0 && query.MatchString(method.Name) &&
				strings.Contains(symbols[method.Parent].Signature, "Repository<"+class+",") {
				return &rules.Reliance{Place: graph.Place{File: file, Offset: method.NameSpan.Start}, Why: "may be part of the name of a query"}
			}
		}
	}
	return nil
}

var bareSource = rules.Pattern(`@MethodSource\s*(?:[^(\s]|\(\s*\))`)

// generators lists Lombok's annotations on a field and on its class.
func generators(field rules.Symbol) (names []string) {
	src, class := field.File.Source(), field.Type()
	if !field.IsField() || class.Sym.N == facts.ModuleIndex || !strings.Contains(string(src), "lombok") {
		return nil
	}
	marks := string(src[class.Span.Start:class.NameSpan.Start]) + string(field.Within.Of(src)) + field.Text()
	for _, m := range generator().FindAllStringSubmatch(marks, -1) {
		names = append(names, m[1])
	}
	return names
}

// derivatives lists the accessors of a field, the other spellings of a constant, and the property that a template knows a getter as.
func derivatives(s rules.Symbol, to string) []rules.Derivative {
	property := func(getter string) string {
		for _, prefix := range []string{"get", "is"} {
			if rest, ok := strings.CutPrefix(getter, prefix); ok && eval.IsCapitalised(rest) {
				return rules.LowerFirst(rest)
			}
		}
		return getter
	}
	switch {
	case isEnumConstant(s):
		return rules.InOtherLetters(s, to, rules.AnyOf(`\b(?:%s)\.valueOf\([^;]*\.to(?:Upper|Lower)Case\(|\bname\(\)\.to(?:Upper|Lower)Case\(`, []string{s.Owner().Name}))
	case s.Kind != api.KindMethod:
		return accessors(s, to)
	}
	return rules.Respellings(s.Name, to, inTemplate, property)
}

// accessors lists the methods that Lombok may write for a field.
func accessors(field rules.Symbol, to string) (names []rules.Derivative) {
	if len(generators(field)) == 0 {
		return nil
	}
	isFlag := slices.Contains(strings.Fields(string(field.Within.Of(field.File.Source()))+" "+field.Signature), "boolean")
	property := func(name string) string {
		if rest, ok := strings.CutPrefix(name, "is"); ok && isFlag && eval.IsCapitalised(rest) {
			return rest
		}
		return rules.UpperFirst(name)
	}
	for _, prefix := range []string{"get", "is", "set", "with", "clear"} {
		if old := prefix + property(field.Name); old != field.Name {
			names = append(names, rules.Derivative{Old: old, New: prefix + property(to), Member: true})
		}
	}
	return names
}

func importedBy(f rules.File) *regexp.Regexp {
	return rules.AnyOf(`\b(?:%s)\s*[.;]`, []string{f.View.Links(f.ID).Package})
}
