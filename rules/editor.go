package rules

import (
	"slices"

	"ccfg/core/schema"
	"ccfg/core/source"
)

// CompletionSchema returns the schema of a rule's frontmatter.
func CompletionSchema() *schema.Schema {
	const summary = "Patterns; the rule loads when a matching file is read, or at every launch if there are none"
	return schema.ObjectOf(schema.NewField("paths", schema.String.OrListOfSame(), summary))
}

// RawPattern is one pattern as the author wrote it, before brace expansion.
type RawPattern struct {
	At source.Span
	// Negated is set if the pattern starts with "!".
	Negated bool
	// Standalone is the condition that consists of only this pattern, without any "!".
	Standalone *Paths
}

// FindRawPatternAt returns the pattern at a byte offset in the file.
func (p *Paths) FindRawPatternAt(offset int) (RawPattern, bool) {
	if p == nil {
		return RawPattern{}, false
	}
	for _, e := range p.entries {
		if e.at.ContainsCursor(offset) {
			compiled := slices.Clone(p.compiled[e.firstPattern:e.endPattern])
			for i := range compiled {
				compiled[i].Negated = false
			}
			standalone := &Paths{Patterns: p.listPatterns(e), At: e.at, compiled: compiled}
			return RawPattern{e.at, e.isNegation(), standalone}, true
		}
	}
	return RawPattern{}, false
}
