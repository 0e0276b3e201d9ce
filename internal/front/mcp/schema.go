package mcp

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/ctx/ctx/internal/base/param"
	"github.com/ctx/ctx/internal/front/catalog"
)

// A schema is the part of JSON Schema that every client accepts: one type for
// each value, no references and no alternatives.
type schema struct {
	Type        string             `json:"type"`
	Description string             `json:"description,omitempty"`
	Enum        []string           `json:"enum,omitempty"`
	Items       *schema            `json:"items,omitempty"`
	Properties  map[string]*schema `json:"properties,omitempty"`
	Required    []string           `json:"required,omitempty"`
}

// selfEvident lists the fields whose help would tell a model nothing that their name and their tool's description do not.
const selfEvident = "file files symbol query maxTokens dryRun kind exact to new exec receiptRef allowSyntaxErrors " +
	"pattern paths ignoreCase word filesOnly glob fixed symbols verify " +
	"before after hash anchor_hash delete all snapshot receipt requireTests lineHashes depth task address allowSuspectText outOfScope require test reason path context"

// shorterHelp words some fields more briefly than the command line does, since every prompt holds them.
var shorterHelp = map[string]string{
	"ref":       "take all changes since this git ref",
	"base":      "take all changes since this git ref",
	"imports":   "import statements to add if missing",
	"timeout":   "seconds for each check",
	"witness":   "other files whose change outdates the proof",
	"argv":      "the check's command",
	"uncertain": "for sites that may not be the symbol's",
	"sites":     "ids of uncertain sites to rename",
	"scope":     "a glob of the files that may change",
	"changed":   "symbol ids or files",
	"patches":   "several edits, all or nothing",
	"bytes":     "A:B, from 0 and without B",
}

// mainTools are those of the loop. Claude Code hides the others until a model searches for them.
const mainTools = "search grep read patch verify"

// definition describes t to clients.
func (t tool) definition() *sdk.Tool {
	input := &schema{Type: "object", Properties: map[string]*schema{rootKey: {Type: "string"}}, Required: t.required}
	var labels []string
	for _, a := range t.actions {
		labels = append(labels, a.Label)
		for _, f := range a.exposed() {
			if name := a.spelling(f.Name); input.Properties[name] == nil {
				input.Properties[name] = schemaOf(f, f.Type, !slices.Contains(strings.Fields(selfEvident), name))
			}
		}
	}
	if len(labels) > 1 {
		input.Properties[opKey] = &schema{Type: "string", Enum: labels}
	}
	definition := &sdk.Tool{Name: t.name, Description: t.description, InputSchema: input}
	switch t.effect {
	case catalog.Reads:
		definition.Annotations = &sdk.ToolAnnotations{ReadOnlyHint: true, IdempotentHint: true, OpenWorldHint: new(false)}
	case catalog.Writes: // undo brings back whatever an edit replaced
		definition.Annotations = &sdk.ToolAnnotations{DestructiveHint: new(false), OpenWorldHint: new(false)}
	case catalog.Runs: // without hints a client assumes the worst, which is right for any command
	}
	if slices.Contains(strings.Fields(mainTools), t.name) {
		definition.Meta = sdk.Meta{"anthropic/alwaysLoad": true}
	}
	return definition
}

// schemaOf describes a value of type t in the field f. Members of nested objects
// go without their help, which mostly repeats that of the outer ones.
func schemaOf(f param.Field, t reflect.Type, withHelp bool) *schema {
	s := &schema{}
	if withHelp {
		s.Description = cmp.Or(shorterHelp[f.Name], f.Tag.Get("help"))
	}
	switch t.Kind() {
	case reflect.Pointer:
		return schemaOf(f, t.Elem(), withHelp)
	case reflect.String:
		s.Type, s.Enum = "string", f.List("enum")
	case reflect.Bool:
		s.Type = "boolean"
	case reflect.Float64:
		s.Type = "number"
	case reflect.Slice:
		if s.Type = "string"; t.Elem().Kind() != reflect.Uint8 {
			s.Type, s.Items = "array", schemaOf(f, t.Elem(), false)
		}
	case reflect.Struct:
		s.Type, s.Properties = "object", map[string]*schema{}
		for _, member := range param.Fields(t) {
			s.Properties[member.Name] = schemaOf(member, member.Type, false)
		}
	default:
		s.Type = "integer"
	}
	return s
}
