package skills

import (
	"cmp"
	"fmt"
	"strings"

	"ccfg/core/secret"
	"ccfg/core/source"
	"ccfg/rules"
	"ccfg/settings/permissions"
)

// maxFallbackLength limits a description that is derived from the body.
const maxFallbackLength = 100

// newSkill returns the skill or command that def defines, before overrides and shadowing.
func (l *loader) newSkill(def *definition) *Skill {
	s := &Skill{
		Kind: def.kind, Name: def.name, Source: def.file, Scope: def.scope, Hooks: def.hooks, definition: def,
		Description:    cmp.Or(def.textValue("description"), deriveDescriptionFromBody(def)),
		ModelInvocable: !def.isModelInvocationDisabled(),
		Forked:         def.enumValue("context") == "fork",
		DenyRules:      l.parsePermissionRules(def, def.selectDisallowedToolsKey(), permissions.Deny),
	}
	if when := def.getWhenToUseText(); when != "" {
		s.Description += " - " + when
	}
	if s.Forked {
		s.Agent = def.textValue("agent")
	}
	if len(def.hooks.FatalProblems) == 0 {
		s.AllowRules = l.parsePermissionRules(def, "allowed-tools", permissions.Allow)
	}
	if def.supportsPathsKey() {
		s.Paths = rules.ParsePaths(def.file)
	}
	alias := def.textValue("name")
	if def.canHaveAlias() && alias != def.name && hasNoWhitespace(alias) && !strings.Contains(alias, "/") {
		s.Alias = alias
	}
	if def.plugin != nil {
		s.addPluginPrefix()
	}
	s.UserInvocable = !def.isHiddenFromUser() && hasNoWhitespace(s.Name)
	return s
}

// addPluginPrefix qualifies the names of s. Claude can invoke a plugin's skill only if it has a description.
func (s *Skill) addPluginPrefix() {
	if s.Kind == KindSkill {
		s.Name = replaceNonWordRunes(s.Name)
	}
	if s.Alias != "" {
		s.Alias = s.plugin.Name + ":" + s.Alias
	}
	s.Name = s.plugin.Name + ":" + s.Name
	s.ModelInvocable = s.ModelInvocable && s.hasDescription()
}

func replaceNonWordRunes(name string) string {
	return strings.Map(func(r rune) rune {
		if isWordRune(r) {
			return r
		}
		return '-'
	}, name)
}

// parsePermissionRules splits the string, or each string of the list, under key at the commas and spaces outside
// parentheses.
func (l *loader) parsePermissionRules(def *definition, key string,
	effect permissions.Effect) (all []*permissions.Rule) {
	origin := permissions.Origin{Scope: def.scope, Effect: effect, Base: cmp.Or(def.projectDir, l.launch.Dir), Key: key}
	for _, item := range def.value(key).ItemsOrSelf() {
		all = append(all, permissions.ParseList(item.Str(), item.Span, origin)...)
	}
	return all
}

func deriveDescriptionFromBody(def *definition) string {
	line, _, _ := strings.Cut(strings.TrimLeft(def.frontmatter.Body.Text(), source.BOM+" \t\r\n"), "\n")
	if title := strings.TrimLeft(line, "#"); strings.HasPrefix(title, " ") {
		line = title
	}
	switch line = strings.TrimSpace(line); {
	case line == "" && def.kind == KindSkill:
		return "Skill"
	case line == "":
		return "Custom command"
	case countUTF16Units(line) > maxFallbackLength:
		// Redact first, because a truncated secret is not detected.
		redacted := secret.Redact(fmt.Sprintf("%.*s", 10*maxFallbackLength, line))
		return fmt.Sprintf("%.*s...", maxFallbackLength-len("..."), redacted)
	}
	return line
}
