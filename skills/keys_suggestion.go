package skills

import (
	"slices"
	"strings"

	"ccfg/core/check"
	"ccfg/core/document"
	"ccfg/core/schema"
	"ccfg/core/suggest"
)

// nonTypoKeys are one edit away from a key, but are words in their own right.
var nonTypoKeys = []string{"agents", "contact", "content", "effect", "mode", "models", "module", "note"}

func (def *definition) isKnownKey(key string) bool {
	if def.keySchema().Field(key) != nil {
		return true
	}
	if def.kind == KindAgent {
		return def.plugin != nil && key == "when_to_use"
	}
	return key == def.selectDisallowedToolsKey()
}

// suggestKeyCorrection returns the key that an unknown member was evidently intended to have, or "", and a fix if one
// is safe.
func (def *definition) suggestKeyCorrection(member document.Member) (string, *check.Fix) {
	key := member.Key
	if def.isKnownKey(key) || slices.Contains(metadataKeys, key) || slices.Contains(nonTypoKeys, key) {
		return "", nil
	}
	suggestion := translateForeignKey(def.kind, key)
	if suggestion == "" {
		suggestion, _ = suggest.FindClosest(key, def.keySchema().FieldNames())
	}
	switch suggestion {
	// These keys grant access, or in the case of "paths" remove the skill from the menu.
	case "", "allowed-tools", "hooks", "mcpServers", "permissionMode", "memory", "paths":
		return suggestion, nil
	case "tools", "disallowedTools":
		if strings.Contains(member.Value.Span.Text(), "(") { // the pattern would select its whole tool
			return suggestion, nil
		}
	}
	if def.value(suggestion) != nil {
		return suggestion, nil
	}
	return suggestion, schema.NewSpellingFix(member.KeySpan, key, suggestion)
}

func (def *definition) hasMisspelledKey(key string) bool {
	for member := range def.frontmatter.Fields.EffectiveMembers() {
		if suggestion, _ := def.suggestKeyCorrection(member); suggestion == key {
			return true
		}
	}
	return false
}
