package rust

import (
	"bytes"
	"slices"
	"strings"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/facts/syntax"
	"github.com/ctx/ctx/internal/graph"
	"github.com/ctx/ctx/internal/lang/rules"
)

var innerRules = rules.Inner{Outside: outside, Serialised: serialised, Claims: claims, Doubts: doubts}

var (
	listItem = rules.Pattern("^\\s*///\\s*[*-]\\s+`$")
	// byName finds a derive macro that reads or writes the names of fields and variants.
	byName = rules.Pattern(`derive\s*\([^)]*\b(Serialize|Deserialize|FromRow|Parser|Args|Subcommand|ValueEnum|StructOpt|EnumString|JsonSchema)\b`)
	// makesMethods finds a derive macro that writes a method for each field.
	makesMethods = rules.Pattern(`derive\s*\([^)]*(?:Builder|Getters|Setters)\b`)
	// opensValue finds the fields after a variant in Debug's output, which a placeholder such as {name} is not.
	opensValue = rules.Pattern(`^(?:\(| \{(?:[ {\\]|$))`)
	// startsField finds what stands before a field in a part of Debug's output, and compares a statement that may expect that.
	startsField = rules.Pattern(`(?:"|[,{] )$`)
	compares    = rules.Pattern(`\bassert|\.(?:contains|starts_with|ends_with)\(`)
	givenName   = rules.Pattern(`\brename\s*[=(]|\b(?:skip|flatten)\s*[,)]`)
	// harmless finds the attributes that leave the parameters of a function alone.
	harmless = rules.Pattern(`#\[\s*(?:inline|cfg|cfg_attr|allow|expect|warn|deny|doc|must_use|deprecated|track_caller|cold|no_mangle|unsafe|target_feature|rustfmt|(?:tracing::)?instrument)\b`)
)

// outside knows that an attribute macro, such as rstest or a route, may bind parameters by name.
func outside(s rules.Subject) *rules.Reliance {
	marks := s.Owner().Marks()
	if !s.IsField() && strings.Count(marks, "#[") > len(harmless().FindAllString(marks, -1)) {
		return &rules.Reliance{Place: s.Owner().Place(), Why: "belongs to a function whose attribute may bind it by its name"}
	}
	return nil
}

func serialised(s rules.Subject) string {
	if derive := byName().FindStringSubmatch(s.Type().Marks()); derive != nil && !givenName().MatchString(s.Marks()) {
		return "derives " + derive[1]
	}
	return ""
}

// claims knows the list of arguments in a doc comment, "* `name` - what it is", and the fields in the message of an error.
func claims(s rules.InnerSite) bool {
	if before := s.Before(); s.InData() {
		return s.Target.IsField() && s.Above("attribute").FirstNamed().Text() == "error" && strings.HasSuffix(before, "{") && !strings.HasSuffix(before, "{{")
	}
	return listItem().MatchString(s.Before()) && strings.HasPrefix(s.After(), "`")
}

// doubts knows the words that a macro may make a field, a variable or a method of, the output of Debug, and the serialised name.
func doubts(subject rules.Subject) rules.Check[rules.InnerSite] {
	printed := subject.IsField() && strings.Contains(subject.Type().Marks(), "Debug")
	hasMethod := subject.IsField() && makesMethods().MatchString(subject.Type().Marks())
	return func(s rules.InnerSite) bool {
		switch {
		case hasMethod && slices.ContainsFunc(s.Uses, isUnknownMethod):
			return true
		case !subject.IsField():
			return subject.Owner().Span.Covers(s.Span) && s.Path == subject.File.Path() && s.InString() && isWidth(s.Site)
		case s.InString() && printed && isPrinted(s, subject), subject.Format != "" && s.IsData():
			return true
		}
		return inMacro(s.Node) && slices.ContainsFunc(s.Uses, func(use graph.Use) bool {
			label := use.Binds == graph.BindsLocal && len(use.Declarations) == 0 && s.Node.Next().Kind() == ":" && s.Node.Prev().Kind() != "'"
			return use.Position == graph.Bare && use.Form != facts.FormShorthand && (use.Binds == graph.BindsUnknown && use.Role != facts.RoleCall || label)
		})
	}
}

func isUnknownMethod(use graph.Use) bool {
	return use.Role == facts.RoleCall && use.Position == graph.Selected && (len(use.Declarations) == 0 || use.Certainty != api.CertaintyExact)
}

// isPrinted reports whether a site in a string reads like the output of a derived Debug.
func isPrinted(s rules.InnerSite, subject rules.Subject) bool {
	after := s.After()
	if subject.Kind == api.KindConstant {
		return s.IsQuoted() || opensValue().MatchString(after) || strings.HasSuffix(s.Before(), ": ")
	}
	isPart := startsField().MatchString(s.Before()) && bytes.Contains(s.Src, []byte("?}")) && compares().MatchString(s.Above("expression_statement", "block").Text())
	return strings.HasPrefix(after, ": ") && (isPart || strings.Contains(string(s.Literal.Span.Of(s.Src)), subject.Owner().Name+" {"))
}

func inMacro(n syntax.Node) bool {
	for n.OK() && n.Kind() != "token_tree" {
		n = n.Parent()
	}
	return n.OK()
}
