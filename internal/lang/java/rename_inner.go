package java

import (
	"slices"
	"strings"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/graph"
	"github.com/ctx/ctx/internal/graph/eval"
	"github.com/ctx/ctx/internal/lang/rules"
)

var innerRules = rules.Inner{FieldOf: componentOf, Along: recordParts, Outside: outside, Serialised: serialised, Claims: isTag, Doubts: doubts}

var (
	tag = rules.Pattern(`@param\s+$`)
	// boundByName finds an annotation that takes the name of its parameter, because it is given none.
	boundByName = rules.Pattern(`@(?:PathVariable|RequestParam|RequestHeader|CookieValue|RequestPart|MatrixVariable|JsonProperty)\b(?:\s*[^(\s]|\s*\([^")]*\))`)
	givenName   = rules.Pattern(`@(?:SerializedName|JsonProperty|JsonbProperty|Json|XmlElement|XmlAttribute|XmlEnumValue|Column)\s*\([^)]*"|@(?:JsonIgnore|Transient|XmlTransient)\b`)
	mapper      = rules.Pattern(`\b(Gson|ObjectMapper|Jsonb|Moshi|JAXBContext|Json(?:Property|Creator|Include|AutoDetect)|SerializedName|XmlRootElement|Entity)\b`)
	reflection  = rules.Pattern(`(?:Field|[uU]pdater|VarHandle|Getter|Setter|[pP]roperty|extracting|valueOf|Exclude)\w*\([^()]*"$`)
)

// componentOf returns the component of a record that s is the accessor of.
func componentOf(s rules.Symbol) (int, bool) {
	if s.Kind != api.KindMethod || !strings.Contains(s.Signature, s.Name+"()") || !slices.Contains(strings.Fields(s.Owner().Signature), "record") {
		return 0, false
	}
	n := slices.IndexFunc(s.File.View.Inner(s.File.ID).Symbols, func(part facts.Symbol) bool {
		return part.Qualified == s.Qualified && part.NameSpan.Start < s.Owner().HeadEnd
	})
	return n, n >= 0
}

// recordParts returns the accessor that is written out for a record's component, and its parameter in the canonical constructor.
func recordParts(s rules.Symbol) (places []graph.Place) {
	record := s.Owner()
	if s.Flags&facts.Inner == 0 || s.NameSpan.Start > record.HeadEnd {
		return nil
	}
	symbols := s.File.View.Inner(s.File.ID).Symbols
	partsOf := func(owner int) (names []string) {
		for _, part := range symbols {
			if part.Parent == owner && part.NameSpan.Start < symbols[owner].HeadEnd {
				names = append(names, part.Name)
			}
		}
		return names
	}
	n := s.File.View.Inner(s.File.ID).NamedAt(record.NameSpan.Start)
	for i, member := range symbols {
		place := graph.Place{File: s.File.ID, Offset: member.NameSpan.Start}
		switch {
		case member.Parent != n:
		case member.Kind == api.KindMethod && member.Name == s.Name && len(partsOf(i)) == 0:
			places = append(places, place)
		case member.Kind == api.KindConstructor && slices.Equal(partsOf(i), partsOf(n)):
			places = append(places, s.Graph.Parameters(member.Name, place, s.Name)...)
		}
	}
	return places
}

func outside(s rules.Subject) *rules.Reliance {
	switch {
	case s.IsField() && (s.Name == "serialVersionUID" || s.Name == "serialPersistentFields"):
		return &rules.Reliance{Place: s.Place(), Why: "is read by the runtime"}
	case s.IsField():
		return s.Outside
	case boundByName().MatchString(s.Text()):
		return &rules.Reliance{Place: s.Place(), Why: "has an annotation that binds it by its name"}
	}
	return nil
}

// serialised knows Java's own serialisation and the common mappers. They leave out static and transient fields.
func serialised(s rules.Subject) string {
	class := s.Type()
	modifiers := strings.Fields(string(s.Within.Of(s.File.Source())) + " " + s.Signature)
	if slices.Contains(modifiers, "static") || slices.Contains(modifiers, "transient") || class.Kind == api.KindInterface || givenName().MatchString(s.Text()) {
		return ""
	}
	format := class.Near(mapper())
	if format == "" && isEnumConstant(s.Symbol) && (strings.Contains(class.Text(), "name()") ||
		class.Near(rules.AnyOf(`\b(?:%s)\.valueOf\([^"]`, []string{class.Name})) != "") {
		return "the enum is read by name"
	}
	if format == "" && strings.Contains(class.Signature, ownFormat) {
		return ownFormat
	}
	return format
}

func isEnumConstant(s rules.Symbol) bool {
	return s.IsField() && s.Owner().Kind == api.KindEnum && strings.HasPrefix(s.Signature, s.Name)
}

// ownFormat is that of Java's own serialisation, which is no text.
const ownFormat = "Serializable"

func isTag(s rules.InnerSite) bool { return tag().MatchString(s.Before()) }

// doubts knows Lombok, reflection and the serialised name. An enum's constant is also what it prints and parses as.
func doubts(subject rules.Subject) rules.Check[rules.InnerSite] {
	if !subject.IsField() {
		return nil
	}
	isConstant := isEnumConstant(subject.Symbol)
	// Lombok's builders, fluent accessors and constants have the very name of the field.
	isGenerated := slices.ContainsFunc(generators(subject.Symbol), eval.WordList(" Builder SuperBuilder Accessors FieldNameConstants ").Has)
	return func(s rules.InnerSite) bool {
		if isGenerated && len(s.Uses) == 1 && s.Uses[0].Position != graph.Declaration && s.Uses[0].Certainty != api.CertaintyExact {
			return true
		}
		return s.InString() && (isConstant || s.IsQuoted() && reflection().MatchString(s.Before())) || subject.Format != "" && subject.Format != ownFormat && s.IsData()
	}
}

// localClash finds a variable of the name in the method of a parameter, which Java lets no block declare again.
func localClash(s rules.Symbol, group []graph.Place, name string) (graph.Place, bool) {
	for _, place := range group {
		links := s.File.View.Links(place.File)
		i := slices.IndexFunc(links.Bindings, func(b facts.Binding) bool { return int(b.At) == place.Offset && b.Kind == facts.BindParameter })
		if i < 0 {
			continue
		}
		for _, b := range links.Bindings {
			scope := b.Scope
			for scope > links.Bindings[i].Scope && !links.Scopes[scope].Kind.HoldsMembers() {
				scope = links.Scopes[scope].Parent
			}
			if scope == links.Bindings[i].Scope && b.Space == facts.ValueSpace && links.Strings[b.Name] == name {
				return graph.Place{File: place.File, Offset: int(b.At)}, true
			}
		}
	}
	return graph.Place{}, false
}
