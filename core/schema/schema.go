// Package schema describes the values that Claude Code accepts in settings and hooks, and validates values.
//
// Schema.Validate is the entry point. completion.go derives schemas for editors, and edit.go builds fixes.
package schema

import (
	"math"

	"ccfg/core/check"
	"ccfg/core/document"
	"ccfg/core/sliceutil"
)

// Schema describes a set of valid values. A nil Schema accepts every value.
type Schema struct {
	Kind document.Kind
	// Enum, if not nil, lists the valid strings. If Accepts is set, it lists only suggestions.
	Enum []string
	// Accepts further restricts the values of Kind, and Description then describes them: "a number above 0".
	Accepts     func(*document.Value) bool
	Description string
	// Item is the schema of a list's items, or of an object's values under any key.
	Item *Schema
	// Fields are the known keys of an object. Other keys are allowed.
	Fields []Field
	// Or is an alternative schema with a different Kind.
	Or *Schema
}

// Field is one key of an object.
type Field struct {
	Name    string
	Schema  *Schema
	Traits  Traits
	Summary string
}

// NewField returns a Field without traits. A nil valueSchema accepts every value.
func NewField(name string, valueSchema *Schema, summary string) Field {
	return Field{Name: name, Schema: valueSchema, Summary: summary}
}

// Traits is a bit set of Field properties.
type Traits int

// The traits.
const (
	// Required fields must be present.
	Required Traits = 1 << iota
	// Lenient fields are ignored if their value is invalid, without affecting other fields.
	Lenient
	// NotInUser, NotInProject, NotInLocal and NotInManaged name the settings files that ignore the field.
	NotInUser
	NotInProject
	NotInLocal
	NotInManaged
	// Ineffective marks a field that has no effect in the file for which a completion schema was built.
	Ineffective
	// FirstCustomTrait is the lowest bit that the owner of a schema may use for its own traits.
	FirstCustomTrait
)

// The common schemas.
var (
	Bool    = &Schema{Kind: document.Bool}
	Number  = &Schema{Kind: document.Number}
	String  = &Schema{Kind: document.String}
	List    = &Schema{Kind: document.List}
	Object  = &Schema{Kind: document.Object}
	Strings = &Schema{Kind: document.List, Item: String, Description: "a list of strings"}
	// StringMap is an object whose values are strings.
	StringMap = &Schema{Kind: document.Object, Item: String}
	// PositiveNumber is a number above 0.
	PositiveNumber = &Schema{Kind: document.Number, Accepts: isPositive, Description: "a number above 0"}
	// PositiveInteger is a whole number above 0.
	PositiveInteger = &Schema{Kind: document.Number, Accepts: isPositiveInteger, Description: "a whole number above 0"}
)

func isPositive(value *document.Value) bool {
	number, _ := value.Float()
	return number > 0
}

func isPositiveInteger(value *document.Value) bool {
	number, ok := value.Float()
	return ok && number >= 1 && number == math.Trunc(number)
}

// OneOf returns the schema of a string that is one of choices.
func OneOf(choices ...string) *Schema { return &Schema{Kind: document.String, Enum: choices} }

// ObjectOf returns the schema of an object with known keys.
func ObjectOf(fields ...Field) *Schema { return &Schema{Kind: document.Object, Fields: fields} }

// ListOf returns the schema of a list.
func ListOf(item *Schema) *Schema { return &Schema{Kind: document.List, Item: item} }

// MapOf returns the schema of an object with arbitrary keys.
func MapOf(item *Schema) *Schema { return &Schema{Kind: document.Object, Item: item} }

// Field returns the field of that name, or nil.
func (s *Schema) Field(name string) *Field {
	if s == nil {
		return nil
	}
	for i := range s.Fields {
		if s.Fields[i].Name == name {
			return &s.Fields[i]
		}
	}
	return nil
}

// FieldNames lists the names of the fields.
func (s *Schema) FieldNames() []string {
	return sliceutil.Map(s.Fields, func(field Field) string { return field.Name })
}

// String describes the valid values for a message: "true or false".
func (s *Schema) String() string {
	description := s.Kind.String()
	switch {
	case s.Description != "":
		description = s.Description
	case s.Kind == document.Bool:
		description = "true or false"
	case s.Enum != nil:
		description = check.FormatList(sliceutil.Map(s.Enum, check.Quote), "or")
	}
	if s.Or != nil {
		separator := ", or "
		if s.Or.Or != nil {
			separator = ", "
		}
		description += separator + s.Or.String()
	}
	return description
}
