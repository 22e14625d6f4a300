package schema

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"ccfg/core/check"
	"ccfg/core/document"
	"ccfg/core/suggest"
)

// ValidationError describes a value that does not conform to its schema.
type ValidationError struct {
	check.Problem
	// Field is the value of the innermost known key that encloses the error, and Lenient is the value of the innermost
	// key with the Lenient trait. Either may be nil.
	Field, Lenient *document.Value
}

// Validate returns the errors in value, in source order.
func (s *Schema) Validate(value *document.Value) []*ValidationError {
	return s.ValidateWithRootName(value, "the top level")
}

// ValidateWithRootName is like Validate, but messages refer to value itself as rootName.
func (s *Schema) ValidateWithRootName(value *document.Value, rootName string) (errs []*ValidationError) {
	s.validate(value, location{rootName: rootName}, &errs)
	return errs
}

// location identifies a value in a document.
type location struct {
	rootName, path string
	isListItem     bool
	field, lenient *document.Value
}

func (l location) String() string {
	switch {
	case l.isListItem:
		return "an item of " + check.Quote(l.path)
	case l.path == "":
		return l.rootName
	}
	return check.Quote(l.path)
}

func (s *Schema) validate(value *document.Value, at location, errs *[]*ValidationError) {
	if s == nil {
		return
	}
	for alternative := s.Or; alternative != nil; alternative = alternative.Or {
		if value.Is(alternative.Kind) {
			s = alternative
		}
	}
	if !s.AllowsIgnoringChildren(value) {
		*errs = append(*errs, &ValidationError{*s.describeMismatch(value, at), at.field, at.lenient})
		return
	}
	itemAt := at
	itemAt.isListItem = true
	for _, item := range value.Items {
		s.Item.validate(item, itemAt, errs)
	}
	for _, field := range s.Fields {
		if field.Traits&Required != 0 && value.Get(field.Name) == nil {
			*errs = append(*errs, &ValidationError{*field.newMissingFieldProblem(value, at), at.field, at.lenient})
		}
	}
	for member := range value.EffectiveMembers() {
		memberAt, memberSchema := at, s.Item
		memberAt.path, memberAt.isListItem = strings.TrimPrefix(at.path+"."+member.Key, "."), false
		if field := s.Field(member.Key); field != nil {
			memberAt.field, memberSchema = member.Value, field.Schema
			if field.Traits&Lenient != 0 {
				memberAt.lenient = member.Value
			}
		}
		memberSchema.validate(member.Value, memberAt, errs)
	}
}

// AllowsIgnoringChildren reports whether value itself is valid. It ignores Or and the items and members of value.
func (s *Schema) AllowsIgnoringChildren(value *document.Value) bool {
	if s.Accepts != nil {
		return value.Is(s.Kind) && s.Accepts(value)
	}
	return value.Is(s.Kind) && (s.Enum == nil || slices.Contains(s.Enum, value.Text))
}

func (s *Schema) describeMismatch(value *document.Value, at location) *check.Problem {
	problem := check.NewProblem(FirstLineSpan(value), at.String()+" is "+DescribeValue(value), "write "+s.String())
	if s.Enum == nil || !value.Is(document.String) {
		problem.Message += ", not " + s.String()
	} else {
		problem.Message += ", which is not an allowed value"
	}
	if unquoted := parseBoolOrNumber(value.Str()); unquoted != nil && s.AllowsIgnoringChildren(unquoted) {
		problem.Help = "write " + unquoted.Text + " without quotes"
		problem.Fix = check.NewReplaceFix("remove the quotes", value.Span, unquoted.Text)
	} else if suggestion, ok := suggest.FindClosest(value.Str(), s.Enum); ok {
		problem.Help = suggest.DidYouMean(suggestion)
		if _, isCertain := suggest.FindSpellingVariant(value.Text, s.Enum); isCertain {
			problem.Fix = NewSpellingFix(value.Span, value.Text, suggestion)
		}
	} else if s.Kind == document.List && value.Is(document.String) {
		problem.Help = "put it in a list: [" + document.QuoteJSON(value.Text) + "]"
	}
	return problem
}

// parseBoolOrNumber parses text as a JSON boolean or an unsigned number. It returns nil for other text.
func parseBoolOrNumber(text string) *document.Value {
	switch {
	case text == "true" || text == "false":
		return &document.Value{Kind: document.Bool, Text: text}
	case strings.Trim(text, "0123456789.") == "" && json.Valid([]byte(text)):
		return &document.Value{Kind: document.Number, Text: text}
	}
	return nil
}

func (f Field) newMissingFieldProblem(object *document.Value, at location) *check.Problem {
	message, help := fmt.Sprintf("%s has no %q", at, f.Name), fmt.Sprintf("add %q: %s", f.Name, f.Schema)
	problem := check.NewProblem(FirstLineSpan(object), message, help)
	if len(f.Schema.Enum) == 1 && object.Get(f.Schema.Enum[0]) != nil {
		problem.Fix = NewPrependMemberFix(object, f.Name, f.Schema.Enum[0])
	}
	return problem
}

// DescribeValue formats value for a message: `the string "30"`, "a list".
func DescribeValue(value *document.Value) string {
	switch value.Kind {
	case document.String:
		return "the string " + check.Quote(value.Text)
	case document.Bool, document.Number:
		return value.Text
	}
	return value.Kind.String()
}
