package jsonschema

import (
	"cmp"
	"math"
	"slices"

	"ccfg/core/check"
	"ccfg/core/document"
	"ccfg/core/suggest"
)

// checkMetaschema applies the draft-07 metaschema, which covers unused "definitions" but not "$defs" or "nullable".
func (s *Schema) checkMetaschema(node *document.Value) {
	if !node.Is(document.Object) && !node.Is(document.Bool) {
		s.rejectNonSchema(node)
	}
	for member := range node.EffectiveMembers() {
		known, ok := lookupKeyword(member.Key)
		if !ok || member.Key == "$defs" || member.Key == "nullable" || !s.checkKeywordKind(member, known.valueType) {
			continue
		}
		s.checkKeywordValue(member, known.valueType)
		for child := range iterateSubschemas(member) {
			s.checkMetaschema(child)
		}
	}
}

func (s *Schema) rejectNonSchema(value *document.Value) {
	help := `write an object, such as {"type": "string"}`
	if slices.Contains(jsonTypeNames, value.Str()) {
		help = `write {"type": "` + value.Text + `"}`
	}
	s.recordRejection(value.Span, describeValue(value)+" is not a schema", help, nil)
}

// checkKeywordKind reports whether member's value has the expected kind. It also rejects an invalid "type" or "enum".
func (s *Schema) checkKeywordKind(member document.Member, expected keywordType) bool {
	value, kinds := member.Value, listAllowedKinds(expected)
	switch {
	case kinds != nil && !slices.Contains(kinds, value.Kind):
		s.recordRejection(value.Span, check.Quote(member.Key)+" is "+describeValue(value)+", not "+kinds[0].String(),
			suggestKeywordValueType(member, kinds[0]), nil)
		return false
	case expected == enumType && len(value.Items) == 0:
		s.rejectEmptyList(member)
	case expected == typeNamesType:
		for _, name := range value.ItemsOrSelf() {
			if !slices.Contains(jsonTypeNames, name.Str()) {
				s.recordRejection(name.Span, describeValue(name)+" is not the name of a type",
					suggestTypeName(name.Text), nil)
			}
		}
	}
	return true
}

// listAllowedKinds returns the JSON kinds that expected allows, the usual one first.
func listAllowedKinds(expected keywordType) []document.Kind {
	switch expected {
	case stringType:
		return []document.Kind{document.String}
	case boolType:
		return []document.Kind{document.Bool}
	case numberType, positiveNumberType, countType:
		return []document.Kind{document.Number}
	case listType, enumType, nameListType, schemaListType:
		return []document.Kind{document.List}
	case typeNamesType:
		return []document.Kind{document.String, document.List}
	case schemaType:
		return []document.Kind{document.Object, document.Bool}
	case schemaOrListType:
		return []document.Kind{document.Object, document.Bool, document.List}
	case schemaMapType, dependenciesType:
		return []document.Kind{document.Object}
	}
	return nil
}

func suggestKeywordValueType(member document.Member, expected document.Kind) string {
	switch {
	case member.Key == "required" && member.Value.Is(document.Bool):
		return `list the required names in the parent object: "required": ["name"]`
	case expected == document.Number && member.Value.Is(document.Bool):
		return "set " + check.Quote(member.Key) + " to the limit"
	}
	return "write " + expected.String()
}

func suggestTypeName(name string) string {
	near, _ := suggest.FindClosest(name, jsonTypeNames)
	if name == "null" {
		near = name
	}
	if suggestion := cmp.Or(translateToJSONTypeName(name), near); suggestion != "" {
		return "write " + check.Quote(suggestion)
	}
	return "write " + check.FormatList(jsonTypeNames, "or")
}

func (s *Schema) checkKeywordValue(member document.Member, expected keywordType) {
	value := member.Value
	number, _ := value.Float()
	switch {
	case expected == positiveNumberType && number <= 0:
		s.recordRejection(value.Span, check.Quote(member.Key)+" is "+value.Text, "write a number above 0", nil)
	case expected == countType && (number < 0 || number != math.Trunc(number)):
		s.recordRejection(value.Span, check.Quote(member.Key)+" is "+value.Text, "write a non-negative integer", nil)
	case expected == nameListType:
		s.checkPropertyNameList(member)
	case expected == dependenciesType:
		for entry := range value.EffectiveMembers() {
			s.checkPropertyNameList(entry)
		}
	case expected == enumType, expected == typeNamesType, expected == schemaListType, expected == schemaOrListType:
		if value.Is(document.List) && len(value.Items) == 0 {
			s.rejectEmptyList(member)
		}
		if expected == enumType || expected == typeNamesType {
			s.checkDuplicateItems(member)
		}
	}
}

func (s *Schema) rejectEmptyList(member document.Member) {
	s.recordRejection(member.Value.Span, check.Quote(member.Key)+" is an empty list",
		"add an item, or remove the keyword", nil)
}

func (s *Schema) checkPropertyNameList(member document.Member) {
	for _, name := range member.Value.List() {
		if !name.Is(document.String) {
			s.recordRejection(name.Span, check.Quote(member.Key)+" lists "+describeValue(name)+", which is not a name",
				"write a string", nil)
		}
	}
	s.checkDuplicateItems(member)
}

func (s *Schema) checkDuplicateItems(member document.Member) {
	for _, item := range findDuplicates(member.Value.List()) {
		s.recordRejection(item.Span, check.Quote(member.Key)+" lists "+describeValue(item)+" twice", "remove one", nil)
	}
}
