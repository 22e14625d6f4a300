// Package project combines the kinds of configuration into the two models that every view uses:
// a Project for one launch, and an Inventory of a whole repository.
package project

import (
	"path"
	"slices"

	"ccfg/core/claude"
	"ccfg/core/git"
	"ccfg/core/parallel"
	"ccfg/core/vfs"
	"ccfg/mcpconfig"
	"ccfg/memory"
	"ccfg/settings"
	"ccfg/settings/hooks"
	"ccfg/skills"
)

// Project is the resolved configuration of one launch of Claude Code.
type Project struct {
	Launch   *claude.Launch
	Settings *settings.Layers
	Memory   *memory.Session
	Skills   *skills.Catalog
	Servers  *mcpconfig.Servers
}

// Resolve resolves launch. It opens only the paths that Claude Code would, and never lists the repository.
func Resolve(launch *claude.Launch) *Project {
	p := &Project{Launch: launch, Settings: settings.Load(launch)}
	parallel.Do(
		p.resolveSkills,
		func() { p.Memory = memory.Resolve(launch, p.Settings) },
		func() { p.Servers = mcpconfig.Resolve(launch, p.Settings) },
	)
	p.addPluginServers()
	return p
}

// ResolveWithoutInherited is for resolving many nested launches without what they all inherit. It keeps only the skills
// and subagents under launch.Dir, and Project.Memory is nil.
func ResolveWithoutInherited(launch *claude.Launch) *Project {
	dirExists := func(name string) bool { return launch.Files.Exists(path.Join(launch.Dir, ".claude", name)) }
	withSkills := slices.ContainsFunc([]string{"skills", "commands", "agents", "workflows"}, dirExists)
	p := ResolveForToolCall(launch, withSkills)
	isInherited := func(skill *skills.Skill) bool { return !vfs.IsWithin(launch.Dir, skill.Source.Path) }
	p.Skills.Skills = slices.DeleteFunc(p.Skills.Skills, isInherited)
	p.Skills.Conditional = slices.DeleteFunc(p.Skills.Conditional, isInherited)
	p.Skills.Agents = slices.DeleteFunc(p.Skills.Agents, func(agent *skills.Agent) bool {
		return !vfs.IsWithin(launch.Dir, agent.Source.Path)
	})
	p.Servers = mcpconfig.Resolve(launch, p.Settings)
	p.addPluginServers()
	return p
}

func (p *Project) addPluginServers() {
	for _, plugin := range p.Skills.Plugins {
		p.Servers.AddPlugin(plugin.Servers)
	}
}

// ResolveForToolCall resolves only what decides a tool call: the settings, and the skills if withSkills is true or a
// plugin may add hooks. Project.Memory and Project.Servers are nil.
func ResolveForToolCall(launch *claude.Launch, withSkills bool) *Project {
	p := &Project{Launch: launch, Settings: settings.Load(launch), Skills: &skills.Catalog{}}
	if withSkills || skills.MayLoadPlugins(launch, p.Settings) {
		p.resolveSkills()
	}
	return p
}

func (p *Project) resolveSkills() {
	client := git.Client{Home: p.Launch.Home, Env: p.Launch.Env}
	p.Skills = skills.Resolve(p.Launch, p.Settings, client.Open(p.Launch.Files, p.Launch.GitRoot).IsIgnored)
}

// Hooks lists the hooks that are active at launch.
func (p *Project) Hooks() []*hooks.Hook {
	return slices.Concat(p.Settings.Hooks, p.Settings.FilterEnabledHooks(p.Skills.PluginHooks))
}

// SkippedAtLaunch lists everything that does not take effect at launch, except instructions.
func (p *Project) SkippedAtLaunch() []claude.Skipped {
	return slices.Concat(p.Settings.Skipped, p.Skills.Skipped, p.Servers.Skipped)
}
