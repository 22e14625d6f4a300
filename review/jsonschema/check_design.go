package jsonschema

import (
	"slices"
	"strings"

	"ccfg/core/check"
	"ccfg/core/document"
)

// listSchemaWithRefsAndBranches returns node and every subschema that it references or combines.
func (s *Schema) listSchemaWithRefsAndBranches(node *document.Value) []*document.Value {
	parts := []*document.Value{node}
	for i := 0; i < len(parts) && i < document.MaxDepth; i++ {
		if target := s.resolveRef(parts[i]); target != nil {
			parts = append(parts, target)
		}
		for _, key := range []string{"allOf", "anyOf", "oneOf"} {
			parts = append(parts, parts[i].Get(key).List()...)
		}
	}
	return parts
}

// ReportSeverityWithoutEnum reports "severity" fields that accept any text.
func (s *Schema) ReportSeverityWithoutEnum(report check.Report) {
	closed := func(part *document.Value) bool { return hasAnyKey(part, "enum", "const", "pattern", "maximum") }
	for _, node := range s.compiled {
		severity, found := node.Get("properties").Member("severity")
		if found && !slices.ContainsFunc(s.listSchemaWithRefsAndBranches(severity.Value), closed) {
			report(check.Finding{
				At:      severity.KeySpan,
				Message: `"severity" has no "enum", so the model can use any value and a gate can miss a blocker`,
				Help:    `add "enum": ["blocker", "warning", "nit"]`,
			})
		}
	}
	findings, found := s.Root.Get("properties").Member("findings")
	if found && findings.Value.Get("items") != nil && !slices.ContainsFunc(s.compiled, hasSeverityProperty) {
		report(check.Finding{
			At:      findings.KeySpan,
			Message: `the findings have no "severity", so a gate cannot distinguish a blocker from a nit`,
			Help:    `add "severity": {"enum": ["blocker", "warning", "nit"]} to each, and require it`,
		})
	}
}

func hasSeverityProperty(node *document.Value) bool {
	return hasPropertyNameContaining(node, "severity", "priority", "level", "blocking")
}

// hasPropertyNameContaining reports whether the name of a property of node contains one of words.
func hasPropertyNameContaining(node *document.Value, words ...string) bool {
	for property := range node.Get("properties").EffectiveMembers() {
		name := strings.ToLower(property.Key)
		if slices.ContainsFunc(words, func(word string) bool { return strings.Contains(name, word) }) {
			return true
		}
	}
	return false
}

// ReportOtherEnumWithoutDetail reports enums that have "other" and no sibling field for details.
func (s *Schema) ReportOtherEnumWithoutDetail(report check.Report) {
	for _, node := range s.compiled {
		if hasPropertyNameContaining(node, "detail", "other", "note", "explanation") {
			continue
		}
		for property := range node.Get("properties").EffectiveMembers() {
			for _, part := range s.listSchemaWithRefsAndBranches(property.Value) {
				if containsAnyString(part.Get("enum").List(), "other", "Other", "OTHER") {
					report(check.Finding{
						At:      property.KeySpan,
						Message: check.Quote(property.Key) + ` can be "other", but no field records the details`,
						Help:    `add "` + property.Key + `_detail": {"type": ["string", "null"]}`,
					})
					break
				}
			}
		}
	}
}

// minForcedFieldCount is the number of fields from which source data often lacks one.
const minForcedFieldCount = 4

// ReportNoNullableFields reports a schema with many fields, none of which is nullable or optional.
func (s *Schema) ReportNoNullableFields(report check.Report) {
	fieldCount, v, null := 0, s.newValidator(), &document.Value{Kind: document.Null, Text: "null"}
	for _, node := range s.compiled {
		required := map[string]bool{}
		for _, name := range node.Get("required").List() {
			required[name.Str()] = true
		}
		for property := range node.Get("properties").EffectiveMembers() {
			if !required[property.Key] || v.isValid(property.Value, null) {
				return
			}
			fieldCount++
		}
	}
	if fieldCount >= minForcedFieldCount {
		report(check.Finding{
			At:      s.Root.Span.Sub(0, 1),
			Message: "every field is required and none can be null, so the model must invent missing values",
			Help:    `give the fields that can be unknown a type such as ["string", "null"]`,
		})
	}
}
