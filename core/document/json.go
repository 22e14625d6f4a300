package document

import (
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"

	"ccfg/core/source"
)

// ParseJSON parses strict JSON, after any BOM.
func ParseJSON(text source.Span) (*Value, *SyntaxError) {
	text = trimBOM(text)
	if !isValidJSON(text) {
		return nil, locateJSONError(text)
	}
	return buildJSONValue(text, gjson.Parse(text.Text()), 0)
}

// ParseJSONLazily is for a large file of which little is needed. The returned function builds only the value at the
// path keys, and returns nil if there is none or the JSON is invalid.
func ParseJSONLazily(text source.Span) func(keys ...string) *Value {
	text = trimBOM(text)
	var root gjson.Result // does not exist if text is invalid
	if isValidJSON(text) {
		root = gjson.Parse(text.Text())
	}
	return func(keys ...string) *Value {
		node := root
		for _, key := range keys {
			node = findLastMember(node, key)
		}
		if !node.Exists() {
			return nil
		}
		value, _ := buildJSONValue(text, node, 0) // values deeper than MaxDepth are omitted
		return value
	}
}

// isValidJSON uses encoding/json because that, unlike gjson, limits nesting.
func isValidJSON(text source.Span) bool { return json.Valid([]byte(text.Text())) }

func trimBOM(text source.Span) source.Span {
	text.Start = text.End - len(strings.TrimPrefix(text.Text(), source.BOM))
	return text
}

func findLastMember(object gjson.Result, key string) (found gjson.Result) {
	if object.IsObject() {
		object.ForEach(func(name, value gjson.Result) bool {
			if name.Str == key {
				found = value
			}
			return true
		})
	}
	return found
}

func buildJSONValue(text source.Span, node gjson.Result, depth int) (*Value, *SyntaxError) {
	raw := strings.TrimRight(node.Raw, whitespace)
	value := &Value{Span: text.Sub(node.Index, node.Index+len(raw)), Text: raw}
	switch node.Type {
	case gjson.Null:
		value.Kind = Null
	case gjson.True, gjson.False:
		value.Kind = Bool
	case gjson.Number:
		value.Kind = Number
	case gjson.String:
		value.Kind, value.Text = String, node.Str
	case gjson.JSON:
		return value, buildJSONChildren(value, text, node, depth)
	}
	return value, nil
}

func buildJSONChildren(value *Value, text source.Span, node gjson.Result, depth int) (err *SyntaxError) {
	if depth == MaxDepth {
		return newDepthError(value.Span.Sub(0, 1))
	}
	value.Kind, value.Text = Object, ""
	if node.IsArray() {
		value.Kind = List
	}
	node.ForEach(func(key, element gjson.Result) bool {
		var child *Value
		if child, err = buildJSONValue(text, element, depth+1); value.Kind == List {
			value.Items = append(value.Items, child)
		} else {
			value.Members = append(value.Members, Member{key.Str, text.Sub(key.Index, key.Index+len(key.Raw)), child})
		}
		return err == nil
	})
	return err
}

// QuoteJSON returns text as a JSON string, without escaping HTML characters.
func QuoteJSON(text string) string {
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string always encodes
	return strings.TrimSuffix(quoted.String(), "\n")
}
