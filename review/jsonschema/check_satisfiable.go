package jsonschema

import (
	"slices"
	"strings"

	"ccfg/core/check"
	"ccfg/core/document"
	"ccfg/core/suggest"
)

// listUnconditionalSchemas returns the subschemas that always apply, excluding alternatives and conditions.
func (s *Schema) listUnconditionalSchemas() []*document.Value {
	nodes, seen := []*document.Value{s.Root}, map[*document.Value]bool{nil: true, s.Root: true}
	for i := 0; i < len(nodes); i++ {
		next := []*document.Value{s.resolveRef(nodes[i])}
		for member := range nodes[i].EffectiveMembers() {
			if member.Key == "properties" || member.Key == "items" || member.Key == "allOf" {
				next = slices.AppendSeq(next, iterateSubschemas(member))
			}
		}
		for _, node := range next {
			if !seen[node] {
				seen[node], nodes = true, append(nodes, node)
			}
		}
	}
	return nodes
}

// ReportContradictions reports parts of the schema that Claude Code accepts but that no answer can match.
func (s *Schema) ReportContradictions(report check.Report) {
	s.reportNonObjectRoot(report)
	for _, node := range s.listUnconditionalSchemas() {
		closed := node.Get("additionalProperties").IsFalse() && !s.hasMisspelledPropertiesKey(node)
		for _, r := range s.listRequiredFields(node) {
			if r.property.IsFalse() || closed && !r.declared {
				message := describeValue(r.name) + " is required but not an allowed property, " +
					"so Claude Code rejects every answer that has this object"
				report(check.Finding{At: r.name.Span, Message: message, Help: r.help})
			}
		}
		s.reportUnsatisfiableValues(node, report)
	}
}

func (s *Schema) reportNonObjectRoot(report check.Report) {
	for node, depth := s.Root, 0; node != nil && depth < maxRefDepth; node, depth = s.resolveRef(node), depth+1 {
		typeNames := listDeclaredTypes(node)
		if s.hasValidType(node) && !slices.Contains(typeNames, "object") {
			report(check.Finding{
				At: node.Get("type").Span,
				Message: "the top level is of type " + check.Quote(typeNames[0]) +
					", but the model's answer is always an object, so Claude Code rejects every answer",
				Help: `wrap it in an object: {"type": "object", "properties": {"findings": ...}}`,
			})
			return
		}
	}
}

func (s *Schema) hasValidType(node *document.Value) bool {
	names := node.Get("type").ItemsOrSelf()
	isRejected := func(name *document.Value) bool { return s.rejectedSpans[name.Span] }
	return len(names) > 0 && !slices.ContainsFunc(names, isRejected)
}

// hasMisspelledPropertiesKey reports whether node has no "properties" and has a rejected keyword, which may be a typo
// of it.
func (s *Schema) hasMisspelledPropertiesKey(node *document.Value) bool {
	isRejected := func(member document.Member) bool { return s.rejectedSpans[member.KeySpan] }
	return node.Get("properties") == nil && slices.ContainsFunc(node.Members, isRejected)
}

// requiredField is an item of "required".
type requiredField struct {
	// property is its schema under "properties". A pattern can declare it too.
	name, property *document.Value
	declared       bool
	help           string
}

func (s *Schema) listRequiredFields(node *document.Value) (all []requiredField) {
	suggestionsLeft := 20 // each suggestion scans all names
	var names []string
	properties := map[string]*document.Value{}
	for member := range node.Get("properties").EffectiveMembers() {
		names, properties[member.Key] = append(names, member.Key), member.Value
	}
	mayMatchUncheckedPattern := len(s.Unchecked) > 0 && node.Get("patternProperties") != nil
	for _, name := range node.Get("required").List() {
		r := requiredField{
			name: name, property: properties[name.Text], help: `add it to "properties", or remove it from "required"`,
		}
		r.declared = r.property != nil || mayMatchUncheckedPattern ||
			len(s.findPatternPropertySchemas(node, name.Text)) > 0
		if !r.declared && suggestionsLeft > 0 {
			suggestionsLeft--
			r.help = suggest.FormatSuggestionOr(name.Text, names, r.help)
		}
		all = append(all, r)
	}
	return all
}

func (s *Schema) reportUnsatisfiableValues(node *document.Value, report check.Report) {
	const outcome = ", so Claude Code rejects every answer that has this value"
	for _, minKey := range []string{"minimum", "minLength", "minItems", "minProperties"} {
		maxKey := strings.Replace(minKey, "min", "max", 1)
		low, hasLow := node.Get(minKey).Float()
		if high, hasHigh := node.Get(maxKey).Float(); hasLow && hasHigh && low > high {
			report(check.Finding{
				At:      node.Get(minKey).Span,
				Message: check.Quote(minKey) + " is greater than " + check.Quote(maxKey) + outcome,
				Help:    "swap the two values",
			})
		}
	}
	hasDeclaredType := func(value *document.Value) bool { return matchesDeclaredType(node, value) }
	enum := node.Get("enum")
	if len(enum.List()) > 0 && s.hasValidType(node) && !slices.ContainsFunc(enum.Items, hasDeclaredType) {
		report(check.Finding{
			At:      enum.Span,
			Message: `no value in "enum" is of type ` + check.Quote(listDeclaredTypes(node)[0]) + outcome,
			Help:    `correct "type" or the values; for a list of these values, move "enum" into "items"`,
		})
	}
}

// ReportUndeclaredRequiredFields reports required names that an open object does not declare.
func (s *Schema) ReportUndeclaredRequiredFields(report check.Report) {
	const problem = ` is required but not in "properties", so Claude Code accepts any value for it`
	for _, node := range s.listUnconditionalSchemas() {
		isClosed := node.Get("additionalProperties").IsFalse()
		if isClosed || node.Get("properties") == nil || hasAnyKey(node, "allOf", "$ref") {
			continue
		}
		for _, r := range s.listRequiredFields(node) {
			if r.name.Is(document.String) && !r.declared {
				report(check.Finding{At: r.name.Span, Message: describeValue(r.name) + problem, Help: r.help})
			}
		}
	}
}
