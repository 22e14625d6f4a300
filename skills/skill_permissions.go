package skills

import (
	"path"
	"slices"
	"strings"

	"ccfg/settings"
	"ccfg/settings/permissions"
)

// buildSkillPolicies returns the policies in force while skill runs, for launches in the root and in its own project.
func (inv *Inventory) buildSkillPolicies(skill *Skill) []*permissions.Policy {
	var skillRules []*permissions.Rule
	for _, rule := range slices.Concat(skill.AllowRules, skill.DenyRules) {
		text := inv.substituteVariables(skill, rule.Text)
		skillRules = append(skillRules, permissions.Parse(text, rule.At, rule.Origin))
	}
	policies := []*permissions.Policy{inv.layers.Permissions.WithRules(skillRules)}
	if dir := skill.projectDir; dir != "" && dir != inv.launch.Dir {
		layers := inv.nestedLayers.Get(dir, func() *settings.Layers { return settings.Load(inv.launch.WithDir(dir)) })
		policies = append(policies, layers.Permissions.WithRules(skillRules))
	}
	return policies
}

// newShellApprovalPredicate returns a predicate for the shell commands of skill. To avoid false errors, it is true if
// command may run without a prompt under any policy, with or without arguments.
func (inv *Inventory) newShellApprovalPredicate(skill *Skill) func(command string) bool {
	policies := inv.buildSkillPolicies(skill)
	withArguments, withoutArguments := newArgumentReplacer(skill, "x"), newArgumentReplacer(skill, "")
	return func(command string) bool {
		lines := []string{inv.substituteVariables(skill, command)}
		if strings.Contains(lines[0], "$") {
			lines = slices.Compact([]string{withArguments.Replace(lines[0]), withoutArguments.Replace(lines[0])})
		}
		for _, line := range lines {
			for _, policy := range policies {
				if policy.MayRunWithoutPrompt(line) {
					return true
				}
			}
		}
		return false
	}
}

// substituteVariables replaces the ${CLAUDE_...} variables in text as Claude Code does for skill.
func (inv *Inventory) substituteVariables(skill *Skill, text string) string {
	if !strings.Contains(text, "${") {
		return text
	}
	dir := path.Dir(skill.path)
	pairs := []string{
		"${CLAUDE_PROJECT_DIR}", inv.launch.Dir, "${CLAUDE_SESSION_ID}", "session", "${CLAUDE_EFFORT}", "high",
	}
	if isSkillFileName(path.Base(skill.path)) {
		pairs = append(pairs, "${CLAUDE_SKILL_DIR}", dir)
	}
	if skill.plugin != nil || skill.isStandalone { // the installation directory is unknown
		pairs = append(pairs, "${CLAUDE_PLUGIN_ROOT}", dir, "${CLAUDE_PLUGIN_DATA}", dir)
	}
	return strings.NewReplacer(pairs...).Replace(text)
}

// newArgumentReplacer replaces every argument placeholder of skill with argumentValue.
func newArgumentReplacer(skill *Skill, argumentValue string) *strings.Replacer {
	var pairs []string
	for _, digit := range strings.Split("0123456789", "") {
		pairs = append(pairs, "$ARGUMENTS["+digit+"]", argumentValue, "$"+digit, argumentValue)
	}
	for _, names := range skill.value("arguments").ItemsOrSelf() {
		for name := range strings.FieldsSeq(scalarText(names)) {
			pairs = append(pairs, "$"+name, argumentValue)
		}
	}
	return strings.NewReplacer(append(pairs, "$ARGUMENTS", argumentValue)...)
}
