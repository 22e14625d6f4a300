package jsonschema

import (
	"slices"

	"ccfg/core/check"
	"ccfg/core/document"
	"ccfg/core/sliceutil"
	"ccfg/core/suggest"
)

// checkStrictModeRules applies strict mode, which visits only the subschemas that can affect validation.
func (s *Schema) checkStrictModeRules(node *document.Value, visited map[*document.Value]bool) {
	if node == nil || visited[node] {
		return
	}
	visited[node] = true
	s.compiled = append(s.compiled, node)
	s.checkKeywords(node)
	s.checkKeywordDependencies(node)
	for member := range node.EffectiveMembers() {
		known, ok := lookupKeyword(member.Key)
		if !ok || known.isAnnotation || !s.checkKeywordKind(member, known.valueType) {
			continue
		}
		switch member.Key {
		case "$ref":
			s.checkRef(node)
			s.checkStrictModeRules(s.resolveRef(node), visited)
		case "pattern":
			s.checkPattern(member.Value.Text, member.Value.Span)
		case "patternProperties":
			s.checkPatternProperties(node)
		}
		s.checkStrictSubschemas(node, member, visited)
	}
}

// checkStrictSubschemas compiles the subschemas of one keyword, unless no answer can fail because of them.
func (s *Schema) checkStrictSubschemas(node *document.Value, member document.Member, visited map[*document.Value]bool) {
	children := slices.Collect(iterateSubschemas(member))
	switch open := slices.IndexFunc(children, acceptsAnyValue); {
	case member.Key == "anyOf" && open >= 0:
		for _, child := range children[:open+1] {
			s.checkKeywords(child)
		}
	case member.Key == "if" && acceptsAnyValue(node.Get("then")) && acceptsAnyValue(node.Get("else")):
	default:
		for _, child := range children {
			s.checkStrictModeRules(child, visited)
		}
	}
}

// countConstraints counts the keywords of node that are not annotations.
func countConstraints(node *document.Value) (n int) {
	for member := range node.EffectiveMembers() {
		if known, ok := lookupKeyword(member.Key); ok && !known.isAnnotation {
			n++
		}
	}
	return n
}

func acceptsAnyValue(node *document.Value) bool {
	return !node.IsFalse() && countConstraints(node) == 0
}

// checkKeywords rejects unknown keywords. Those with no suggested replacement are reported together.
func (s *Schema) checkKeywords(node *document.Value) {
	const problem = " is not a draft-07 keyword"
	if node.Str() != "" || len(node.List()) > 0 {
		s.rejectNonSchema(node)
	}
	var unknownKeys []document.Member
	for member := range node.EffectiveMembers() {
		if _, ok := lookupKeyword(member.Key); ok {
			continue
		}
		if help := suggestKeyword(member.Key); help != "" && !looksLikeDataNotSchema(node) {
			s.recordRejection(member.KeySpan, check.Quote(member.Key)+problem, help,
				newExampleToExamplesFix(node, member))
		} else {
			unknownKeys = append(unknownKeys, member)
		}
	}
	if len(unknownKeys) == 0 {
		return
	}
	first := unknownKeys[0]
	cause := problem
	if len(unknownKeys) > 1 {
		cause = " and " + check.FormatCount(len(unknownKeys)-1, "other key") + " are not draft-07 keywords"
	}
	s.recordRejection(first.KeySpan, check.Quote(first.Key)+cause, suggestForUnknownKey(node, first), nil)
}

// looksLikeDataNotSchema reports whether node looks like an answer: it has several keys, and none is a keyword.
func looksLikeDataNotSchema(node *document.Value) bool {
	return len(node.Members) > 1 && !slices.ContainsFunc(node.Members, func(member document.Member) bool {
		_, known := lookupKeyword(member.Key)
		return known
	})
}

func suggestKeyword(unknown string) string {
	if help := suggestDraft07Keyword(unknown); help != "" {
		return help
	}
	return suggest.FormatSuggestionOr(unknown, sliceutil.Map(keywords, func(k keyword) string { return k.name }), "")
}

func suggestForUnknownKey(node *document.Value, unknown document.Member) string {
	for _, wrapper := range []string{"schema", "json_schema", "input_schema", "parameters"} {
		if node.Get(wrapper).Is(document.Object) && node.Get("properties") == nil {
			return "keep only the value of " + check.Quote(wrapper)
		}
	}
	if node.Get("properties") == nil && (countConstraints(node) == 0 || unknown.Value.Get("type") != nil) {
		example := `{"type": "object", "properties": {"` + unknown.Key + `": {"type": ...}}}`
		return `describe each field under "properties": ` + example
	}
	return `remove it, or move it to "description"`
}

func newExampleToExamplesFix(node *document.Value, member document.Member) *check.Fix {
	if member.KeySpan.Text() != `"example"` || node.Get("examples") != nil {
		return nil
	}
	return &check.Fix{Label: `write "examples"`, Edits: []check.Edit{
		{At: member.KeySpan.NarrowTo("example"), Text: "examples"},
		{At: member.Value.Span.EmptyAtStart(), Text: "["},
		{At: member.Value.Span.EmptyAtEnd(), Text: "]"},
	}}
}

// checkKeywordDependencies rejects keywords that have no effect without a sibling keyword.
func (s *Schema) checkKeywordDependencies(node *document.Value) {
	has := func(key string) bool { return node.Get(key) != nil }
	for member := range node.EffectiveMembers() {
		key, cause, help := member.Key, "", ""
		switch {
		case key == "if" && !has("then") && !has("else"):
			cause, help = `has no "then" or "else"`, "add one, or remove it"
		case (key == "then" || key == "else" && !has("then")) && !has("if"):
			cause, help = `has no "if"`, "add one, or remove it"
		case key == "additionalItems" && !node.Get("items").Is(document.List):
			cause, help = `has no "items" list to extend`, "remove it"
		case key == "nullable" && !has("type"):
			cause, help = `has no "type"`, `add a "type", or write "anyOf": [..., {"type": "null"}]`
		case key == "nullable" && member.Value.IsFalse() && containsAnyString(node.Get("type").ItemsOrSelf(), "null"):
			cause, help = `is false for a type that includes null`, "remove it"
		case key == "$async" && !slices.Contains([]string{"false", "null", "0", `""`}, member.Value.CanonicalJSON()):
			cause, help = "is not supported", "remove it"
		default:
			continue
		}
		s.recordRejection(member.KeySpan, check.Quote(key)+" "+cause, help, nil)
	}
}

func (s *Schema) checkPatternProperties(node *document.Value) {
	patterns := node.Get("patternProperties")
	if acceptsAnyValue(node.Get("additionalProperties")) &&
		!slices.ContainsFunc(patterns.Members, func(m document.Member) bool { return !acceptsAnyValue(m.Value) }) {
		return
	}
	for entry := range patterns.EffectiveMembers() {
		s.checkPattern(entry.Key, entry.KeySpan)
		for property := range node.Get("properties").EffectiveMembers() {
			if s.compilePattern(entry.Key).matches(property.Key) {
				s.recordRejection(entry.KeySpan,
					check.Quote(entry.Key)+" also matches the property "+check.Quote(property.Key),
					"narrow the pattern", nil)
			}
		}
	}
}
