package schema

import (
	"iter"
	"strings"

	"ccfg/core/document"
)

// UnknownMembersWithParentSchema yields each member that the schema of its object lacks, with that schema. It does not
// descend into lists.
func (s *Schema) UnknownMembersWithParentSchema(value *document.Value) iter.Seq2[document.Member, *Schema] {
	return func(yield func(document.Member, *Schema) bool) { s.yieldUnknownKeys(value, yield) }
}

func (s *Schema) yieldUnknownKeys(value *document.Value, yield func(document.Member, *Schema) bool) bool {
	if s == nil || s.Fields == nil {
		return true
	}
	for member := range value.EffectiveMembers() {
		field := s.Field(member.Key)
		if field == nil && !yield(member, s) || field != nil && !field.Schema.yieldUnknownKeys(member.Value, yield) {
			return false
		}
	}
	return true
}

// IsCommentKey reports whether key is conventionally used as a comment in JSON.
func IsCommentKey(key string) bool {
	lower := strings.ToLower(key)
	return strings.IndexAny(key, "_/#$") == 0 || strings.Contains(lower, "comment") ||
		lower == "description" || lower == "note" || lower == "notes"
}
