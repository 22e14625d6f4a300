package schema

import (
	"slices"

	"ccfg/core/document"
	"ccfg/core/sliceutil"
)

// A completion schema tells an editor what to offer and is never used for validation.
// Its Enum lists suggestions, not all valid values.

// StringWithCompletions returns the completion schema of a string for which an editor offers completions.
func StringWithCompletions(description string, completions []string) *Schema {
	return &Schema{Kind: document.String, Description: description, Enum: completions}
}

// OrListOfSame returns a schema that accepts the values of s and lists of them.
func (s *Schema) OrListOfSame() *Schema {
	either := *s
	either.Or = ListOf(s)
	return &either
}

// WithField returns a copy of s in which the field name, if it exists, has fieldSchema.
func (s *Schema) WithField(name string, fieldSchema *Schema) *Schema {
	changed := *s
	changed.Fields = slices.Clone(s.Fields)
	if field := changed.Field(name); field != nil {
		field.Schema = fieldSchema
	}
	return &changed
}

// Union returns an object schema with the fields of all variants. For a duplicate name, the first field is used.
func Union(variants ...*Schema) *Schema {
	var fields []Field
	for _, variant := range variants {
		fields = append(fields, variant.Fields...)
	}
	return ObjectOf(sliceutil.DistinctFunc(fields, func(field Field) string { return field.Name })...)
}

// Lookup returns the schema at the path keys below s, or nil. The key of a list item is "".
func (s *Schema) Lookup(keys ...string) *Schema {
	if s == nil || len(keys) == 0 {
		return s
	}
	if field := s.Field(keys[0]); field != nil {
		return field.Schema.Lookup(keys[1:]...)
	}
	if s.Item != nil && (s.Kind == document.List) == (keys[0] == "") {
		return s.Item.Lookup(keys[1:]...)
	}
	return s.Or.Lookup(keys...)
}
