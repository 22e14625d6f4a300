package capability

import (
	"fmt"

	"ccfg/core/claude"
	"ccfg/core/vfs"
	"ccfg/settings"
	"ccfg/skills"
)

// ListFromSettings returns the part of List that layers alone determine, and the rule exceptions of dropped files,
// which a repair of the file would activate.
func ListFromSettings(launch *claude.Launch, layers *settings.Layers) []Capability {
	var b capabilityCollector
	b.addPermissions(launch, layers)
	b.addSettings(layers)
	b.addHooks("", layers.Hooks)
	for _, file := range layers.Dropped {
		for _, rule := range file.Rules {
			if rule.IsNegatedPathRule() {
				b.add(newRuleExceptionCapability(rule))
			}
		}
	}
	return b.capabilities
}

// ListDeclaredInFiles returns the grants that the files of a repository declare, whether or not a launch loads them.
// It keys them by path, since several projects and plugins may use one name.
func ListDeclaredInFiles(tree *vfs.Tree, settingsFiles []*settings.File, definitions *skills.Inventory) []Capability {
	var b capabilityCollector
	allSkills, agents := definitions.Definitions()
	for _, skill := range allSkills {
		parent := b.add(Capability{Kind: Skill, Key: tree.Resolve(skill.Source.Path), Name: "/" + skill.Name})
		b.addSkillPermissionRules(parent, skill)
	}
	for _, agent := range agents {
		parent := b.add(Capability{Kind: Agent, Key: tree.Resolve(agent.Source.Path), Name: agent.Name})
		b.addAgentModeHooksAndServers(parent, agent)
	}
	for _, file := range settingsFiles {
		fileKey := fmt.Sprint(tree.Resolve(file.Source.Path), file.IsDropped())
		// The resolver ignores some modes in a repository's files, but older releases of Claude Code obey them.
		if mode := file.Value.Get("permissions", "defaultMode"); comparePermissionModeToDefault(mode.Str()) == Widens {
			b.add(Capability{Kind: Mode, Key: fileKey + mode.Text, Name: mode.Text, At: mode.Span, IsHighRisk: true})
		}
		for member := range file.Value.EffectiveMembers() {
			if c := newSettingCapability([]string{member.Key}, member); c.IsHighRisk {
				c.Key, c.Value = fileKey+c.Name, "true"
				b.add(c)
			}
		}
	}
	return b.capabilities
}
