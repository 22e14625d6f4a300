package jsonschema

import (
	"encoding/json"
	"errors"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"pgregory.net/rapid"

	"ccfg/core/document"
	"ccfg/core/source"
	"ccfg/internal/testing/golden"
)

func validateAnswer(schema, answer string) error {
	value, _ := document.ParseJSON(source.NewFile("/answer.json", []byte(answer)).FullSpan())
	return parseSchema(schema).Validate(value)
}

func TestValidate(t *testing.T) {
	messages := golden.NewMessages(t)
	for _, test := range []struct{ schema, value, errorPath string }{
		{`{"type":"integer"}`, `"12"`, "/a"},
		{`{"type":"integer"}`, `12.0`, ""},
		{`{"type":"string","nullable":true,"format":"date"}`, `null`, ""},
		{`{"type":"string","nullable":true,"enum":["x","y"]}`, `null`, "/a"},
		{`{"items":{"required":["file"]}}`, `[{"file":1},{}]`, "/a/1"},
		{`{"pattern":"^(?!x)"}`, `"x"`, "/a"},
		{`{"$ref":"#","type":"object"}`, `{"a":1}`, "/a/a"},
		{`{"allOf":[{"$ref":"#/properties/a"}],"minimum":1}`, `0`, "/a"},
	} {
		got := ""
		if err, ok := errors.AsType[*ValidationError](validateAnswer(wrapProperty(test.schema),
			`{"a":`+test.value+`}`)); ok {
			got = err.Path
			messages.Add(test.schema, err.Error())
		}
		if got != test.errorPath {
			t.Errorf("%s on %s: got an error at %q, want %q", test.schema, test.value, got, test.errorPath)
		}
	}
}

func generateValue(depth int) *rapid.Generator[any] {
	scalar := rapid.SampledFrom([]any{nil, true, 0.0, 1.0, 2.0, 2.5, "", "a", "éb"})
	if depth == 0 {
		return scalar
	}
	return rapid.OneOf(scalar, rapid.SliceOfN(generateValue(depth-1), 0, 3).AsAny(),
		generateObject(generateValue(depth-1)))
}

func generateObject(values *rapid.Generator[any]) *rapid.Generator[any] {
	return rapid.MapOfN(rapid.SampledFrom([]string{"a", "b", "ab"}), values, 0, 2).AsAny()
}

func generateSchema(depth int) *rapid.Generator[any] {
	if depth == 0 {
		return rapid.SampledFrom([]any{true, false, map[string]any{"type": "string"}, map[string]any{"maximum": 1}})
	}
	inner, small := generateSchema(depth-1), rapid.IntRange(1, 2).AsAny()
	several := rapid.SliceOfN(inner, 1, 2).AsAny()
	byType := map[keywordType]*rapid.Generator[any]{
		anyValueType: generateValue(1), stringType: rapid.Just[any]("^a"), boolType: rapid.Bool().AsAny(),
		numberType: small, positiveNumberType: small, countType: small,
		enumType: rapid.SliceOfN(generateValue(1), 1, 2).AsAny(), nameListType: rapid.Just[any]([]string{"a"}),
		typeNamesType: rapid.SampledFrom(jsonTypeNames).AsAny(),
		schemaType:    inner, schemaListType: several, schemaMapType: generateObject(inner),
		schemaOrListType: rapid.OneOf(inner, several),
		dependenciesType: generateObject(rapid.OneOf(inner, rapid.Just[any]([]string{"b"}))),
	}
	return rapid.Custom(func(t *rapid.T) any {
		schema := map[string]any{}
		for _, k := range rapid.SliceOfN(rapid.SampledFrom(keywords), 1, 5).Draw(t, "keywords") {
			if !k.isAnnotation && k.name != "$ref" && k.name != "nullable" {
				schema[k.name] = byType[k.valueType].Draw(t, k.name)
			}
		}
		return schema
	})
}

func TestValidateAgreesWithALibraryOnPlainDraft07(t *testing.T) {
	schemas, answers := generateSchema(2), generateValue(2)
	rapid.Check(t, func(t *rapid.T) {
		text, _ := json.Marshal(schemas.Draw(t, "schema"))
		var theirs jsonschema.Schema
		if err := json.Unmarshal(text, &theirs); err != nil {
			t.Fatal(err)
		}
		theirs.Schema = draft07 + "#"
		resolved, err := theirs.Resolve(nil)
		if err != nil {
			t.Fatal(err)
		}
		for _, value := range rapid.SliceOfN(answers, 5, 5).Draw(t, "answers") {
			answer, _ := json.Marshal(value)
			if got, want := validateAnswer(string(text), string(answer)),
				resolved.Validate(value); (got == nil) != (want == nil) {
				t.Fatalf("%s on %s: got %v, want %v", text, answer, got, want)
			}
		}
	})
}
