package jsonschema

import (
	"net/url"
	"strconv"
	"strings"

	"ccfg/core/check"
	"ccfg/core/document"
)

func trimEmptyFragment(uri string) string {
	return strings.TrimSuffix(strings.TrimSuffix(uri, "#/"), "#")
}

// indexIDs records the base URI of node and its subschemas, and each one that has an "$id".
func (s *Schema) indexIDs(node *document.Value, base *url.URL) {
	if id := node.Get("$id"); trimEmptyFragment(id.Str()) != "" {
		if uri, err := base.Parse(trimEmptyFragment(id.Text)); err == nil {
			base = uri
			other := s.ids[base.String()]
			if other != nil && other != node && other.CanonicalJSON() != node.CanonicalJSON() {
				s.recordRejection(id.Span, "two schemas have the id "+describeValue(id), "rename one", nil)
			}
			s.ids[base.String()] = node
		}
	}
	s.bases[node] = base
	for member := range node.EffectiveMembers() {
		for child := range iterateSubschemas(member) {
			s.indexIDs(child, base)
		}
	}
}

// resolveRef returns the target of node's "$ref", or nil.
func (s *Schema) resolveRef(node *document.Value) *document.Value {
	ref, base := node.Get("$ref"), s.bases[node]
	if !ref.Is(document.String) {
		return nil
	}
	if base == nil {
		base = s.bases[s.Root]
	}
	resource, fragment, _ := strings.Cut(trimEmptyFragment(ref.Text), "#")
	uri, err := base.Parse(resource)
	if err != nil {
		return nil
	}
	if uri.Fragment = ""; uri.String() == draft07 || uri.String() == anyDraft {
		return &document.Value{Kind: document.Bool, Text: "true"}
	}
	if !strings.HasPrefix(fragment, "/") {
		uri.Fragment = fragment
		return s.ids[uri.String()]
	}
	return resolveJSONPointer(s.ids[uri.String()], fragment)
}

func resolveJSONPointer(value *document.Value, pointer string) *document.Value {
	for step := range strings.SplitSeq(pointer[1:], "/") {
		step, err := url.PathUnescape(step)
		if err != nil {
			return nil
		}
		if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(value.List()) {
			value = value.Items[i]
		} else {
			value = value.Get(strings.ReplaceAll(strings.ReplaceAll(step, "~1", "/"), "~0", "~"))
		}
	}
	return value
}

// checkRef rejects a "$ref" that does not resolve to a schema.
func (s *Schema) checkRef(node *document.Value) {
	ref, target := node.Get("$ref"), s.resolveRef(node)
	switch {
	case target == nil && !strings.HasPrefix(ref.Text, "#"):
		s.recordRejection(ref.Span, describeValue(ref)+" points outside this schema",
			`copy that schema into "$defs" and write "#/$defs/NAME"`, nil)
	case target == nil:
		s.recordRejection(ref.Span, describeValue(ref)+" does not resolve to a schema",
			"define it, or correct the pointer", nil)
	case s.isRefCycle(node):
		s.recordRejection(ref.Span, check.Quote(ref.Text)+" is a reference cycle", "point it at a schema with a type",
			nil)
	}
}

// maxRefDepth limits the length of a chain of references.
const maxRefDepth = 10 * document.MaxDepth

// isRefCycle reports whether node is only a chain of references back to itself.
func (s *Schema) isRefCycle(node *document.Value) bool {
	at := node
	for range maxRefDepth {
		if at == s.Root || countConstraints(at) != 1 {
			return false
		}
		if at = s.resolveRef(at); at == node {
			return true
		}
	}
	return false
}
