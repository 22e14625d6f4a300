package skills

import (
	"cmp"
	"strings"

	"ccfg/core/claude"
	"ccfg/core/document"
	"ccfg/core/frontmatter"
	"ccfg/core/sliceutil"
	"ccfg/core/source"
	"ccfg/settings/hooks"
)

// definition is a file that defines a skill, command or subagent, whether or not it takes effect.
type definition struct {
	definitionFile
	file        *source.File
	frontmatter *frontmatter.Block
	// hooks is nil if Claude Code ignores the key.
	hooks *hooks.Set
	// isSkipped means that Claude Code reads the file but does not load it.
	isSkipped bool
}

// inlineContent returns the text of a command that is defined in plugin.json, or nil.
func (f definitionFile) inlineContent() *document.Value { return f.manifestEntry.Get("content") }

// value returns the effective value of key. A command's manifest entry takes precedence over its frontmatter.
func (def *definition) value(key string) *document.Value {
	if def.manifestEntry == nil || manifestKeys[key] == "" {
		return def.frontmatter.Fields.Get(key)
	}
	return cmp.Or(def.manifestEntry.Get(manifestKeys[key]), def.frontmatter.Fields.Get(key))
}

// textValue is scalarText of the value of key.
func (def *definition) textValue(key string) string { return scalarText(def.value(key)) }

// enumValue returns the value of an enum key, or "" if it is invalid.
func (def *definition) enumValue(key string) string {
	if value := def.value(key); value != nil && def.isValidValue(key, value) {
		return scalarText(value)
	}
	return ""
}

// valueSpan returns the position at which to report the value of key, or the start of the file if key is absent.
func (def *definition) valueSpan(key string) source.Span {
	member, ok := def.frontmatter.Fields.Member(key)
	switch {
	case def.inlineContent() != nil:
		return def.inlineContent().Span
	case !ok:
		return def.file.FileLevelSpan()
	case !isSingleLine(member.Value.Span):
		return member.KeySpan
	}
	return member.Value.Span
}

func (def *definition) hookOrigin() hooks.Origin {
	hookOrigin := hooks.Origin{Scope: def.scope, ProjectDir: def.projectDir, Owner: KindSkill}
	if def.kind == KindAgent {
		hookOrigin.Owner = KindAgent
	}
	if def.plugin != nil {
		hookOrigin.PluginRoot = def.plugin.Root
	}
	return hookOrigin
}

// newIntentionalSkip returns a record that explain lists with summary and cause, and that lint does not report.
func (def *definition) newIntentionalSkip(name, summary string, cause source.Span) skipRecord {
	skipped := claude.Skipped{Kind: def.kind, Path: def.file.Path, Name: name, Reason: summary, Cause: cause}
	return skipRecord{Skipped: skipped}
}

func (def *definition) canHaveAlias() bool { return def.kind == KindSkill || def.plugin != nil }

func (def *definition) supportsPathsKey() bool { return def.kind == KindSkill && def.plugin == nil }

func (def *definition) isModelInvocationDisabled() bool {
	return isTruthy(def.textValue("disable-model-invocation"))
}

func (def *definition) isHiddenFromUser() bool {
	return def.value("user-invocable") != nil && !isTruthy(def.textValue("user-invocable"))
}

func (def *definition) hasDescription() bool {
	return def.textValue("description") != "" || def.getWhenToUseText() != ""
}

func (def *definition) getWhenToUseText() string {
	return strings.Join(sliceutil.Map(def.value("when_to_use").ItemsOrSelf(), scalarText), ",")
}

// selectDisallowedToolsKey returns the key with a skill's deny rules. The subagent spelling works if it is the only
// one.
func (def *definition) selectDisallowedToolsKey() string {
	if def.value("disallowed-tools") == nil && def.value("disallowedTools") != nil {
		return "disallowedTools"
	}
	return "disallowed-tools"
}

func (def *definition) isIgnoredInPlugin(key string) bool {
	isPluginAgent := def.kind == KindAgent && def.plugin != nil
	return isPluginAgent && (key == "hooks" || key == "mcpServers" || key == "permissionMode")
}
