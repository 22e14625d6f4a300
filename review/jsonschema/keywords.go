package jsonschema

import (
	"iter"
	"slices"

	"ccfg/core/document"
)

// The URIs that "$schema" may have.
const (
	draft07  = "http://json-schema.org/draft-07/schema"
	anyDraft = "http://json-schema.org/schema"
)

// keywordType is the type of value that a keyword requires.
type keywordType int

const (
	anyValueType keywordType = iota
	stringType
	boolType
	numberType
	positiveNumberType
	countType
	listType
	enumType
	nameListType
	typeNamesType
	schemaType
	schemaListType
	schemaMapType
	schemaOrListType
	dependenciesType
)

type keyword struct {
	name      string
	valueType keywordType
	// isAnnotation is true if the keyword does not constrain an answer.
	isAnnotation bool
}

// keywords lists every keyword that Claude Code accepts.
var keywords = []keyword{
	{"type", typeNamesType, false},
	{"properties", schemaMapType, false},
	{"required", nameListType, false},
	{"items", schemaOrListType, false},
	{"enum", enumType, false},
	{"const", anyValueType, false},
	{"nullable", boolType, false},
	{"format", stringType, false},
	{"pattern", stringType, false},
	{"minimum", numberType, false},
	{"maximum", numberType, false},
	{"exclusiveMinimum", numberType, false},
	{"exclusiveMaximum", numberType, false},
	{"multipleOf", positiveNumberType, false},
	{"minLength", countType, false},
	{"maxLength", countType, false},
	{"minItems", countType, false},
	{"maxItems", countType, false},
	{"minProperties", countType, false},
	{"maxProperties", countType, false},
	{"uniqueItems", boolType, false},
	{"additionalItems", schemaType, false},
	{"contains", schemaType, false},
	{"additionalProperties", schemaType, false},
	{"patternProperties", schemaMapType, false},
	{"propertyNames", schemaType, false},
	{"dependencies", dependenciesType, false},
	{"allOf", schemaListType, false},
	{"anyOf", schemaListType, false},
	{"oneOf", schemaListType, false},
	{"not", schemaType, false},
	{"if", schemaType, false},
	{"then", schemaType, false},
	{"else", schemaType, false},
	{"$ref", stringType, false},
	{"$comment", stringType, false},
	{"$schema", stringType, true},
	{"$id", stringType, true},
	{"$defs", anyValueType, true},
	{"$vocabulary", anyValueType, true},
	{"$async", anyValueType, true},
	{"definitions", schemaMapType, true},
	{"title", stringType, true},
	{"description", stringType, true},
	{"default", anyValueType, true},
	{"examples", listType, true},
	{"deprecated", anyValueType, true},
	{"readOnly", boolType, true},
	{"writeOnly", anyValueType, true},
	{"contentMediaType", stringType, true},
	{"contentEncoding", stringType, true},
	{"contentSchema", anyValueType, true},
	{"constructor", anyValueType, true}, // every JavaScript object has one
}

var jsonTypeNames = []string{"object", "array", "string", "integer", "number", "boolean", "null"}

// suggestDraft07Keyword returns the help text for a keyword of another dialect, or "".
func suggestDraft07Keyword(name string) string {
	switch name {
	case "example":
		return `write "examples", with a list`
	case "id":
		return `write "$id"`
	case "$anchor":
		return `write "$id": "#name"`
	case "markdownDescription", "enumDescriptions":
		return `move it to "description"`
	case "prefixItems":
		return `write "items", with the same list`
	case "dependentRequired", "dependentSchemas":
		return `write "dependencies"`
	case "unevaluatedProperties":
		return `write "additionalProperties"`
	case "optional":
		return `remove it, and leave the property out of "required"`
	}
	return ""
}

// translateToJSONTypeName returns the JSON type for a programming language's type name, or "".
func translateToJSONTypeName(name string) string {
	switch name {
	case "int", "long":
		return "integer"
	case "float", "double", "decimal":
		return "number"
	case "bool":
		return "boolean"
	case "str", "text", "date":
		return "string"
	case "list":
		return "array"
	case "dict", "map":
		return "object"
	}
	return ""
}

func lookupKeyword(name string) (keyword, bool) {
	if i := slices.IndexFunc(keywords, func(k keyword) bool { return k.name == name }); i >= 0 {
		return keywords[i], true
	}
	return keyword{}, false
}

// iterateSubschemas yields the schemas in the value of the keyword member.
func iterateSubschemas(member document.Member) iter.Seq[*document.Value] {
	return func(yield func(*document.Value) bool) {
		known, _ := lookupKeyword(member.Key)
		value := member.Value
		switch {
		case known.valueType == schemaType, known.valueType == schemaOrListType && !value.Is(document.List):
			yield(value)
		case known.valueType == schemaListType, known.valueType == schemaOrListType:
			slices.Values(value.List())(yield)
		case known.valueType == schemaMapType, known.valueType == dependenciesType, member.Key == "$defs":
			for entry := range value.EffectiveMembers() {
				if (known.valueType != dependenciesType || !entry.Value.Is(document.List)) && !yield(entry.Value) {
					return
				}
			}
		}
	}
}
