package jsonschema

import (
	"math"
	"slices"

	"ccfg/core/check"
	"ccfg/core/document"
)

// describeValue formats value for a message.
func describeValue(value *document.Value) string {
	switch value.Kind {
	case document.String:
		return check.Quote(value.Text)
	case document.List, document.Object:
		return value.Kind.String()
	}
	return value.Text
}

// findDuplicates returns the items that equal an earlier one.
func findDuplicates(items []*document.Value) (duplicates []*document.Value) {
	seen := make(map[string]bool, len(items))
	for _, item := range items {
		key := item.CanonicalJSON()
		if seen[key] {
			duplicates = append(duplicates, item)
		}
		seen[key] = true
	}
	return duplicates
}

// listDeclaredTypes lists the types that a subschema names, with null if it is nullable.
func listDeclaredTypes(node *document.Value) (names []string) {
	for _, name := range node.Get("type").ItemsOrSelf() {
		names = append(names, name.Text)
	}
	if node.Get("nullable").IsTrue() {
		names = append(names, "null")
	}
	return names
}

// matchesDeclaredType reports whether value has one of the types that node declares.
func matchesDeclaredType(node, value *document.Value) bool {
	return slices.ContainsFunc(listDeclaredTypes(node), func(name string) bool { return isOfType(value, name) })
}

func isOfType(value *document.Value, name string) bool {
	if n, ok := value.Float(); ok && name == "integer" {
		return n == math.Trunc(n)
	}
	return name == [...]string{document.Null: "null", document.Bool: "boolean", document.Number: "number",
		document.String: "string", document.List: "array", document.Object: "object"}[value.Kind]
}

func containsAnyString(values []*document.Value, texts ...string) bool {
	return slices.ContainsFunc(values, func(value *document.Value) bool { return slices.Contains(texts, value.Str()) })
}

func hasAnyKey(node *document.Value, keys ...string) bool {
	return slices.ContainsFunc(keys, func(key string) bool { return node.Get(key) != nil })
}
