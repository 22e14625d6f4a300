package skills

import (
	"slices"

	"ccfg/core/claude"
	"ccfg/core/parallel"
	"ccfg/settings"
	"ccfg/settings/hooks"
)

// Catalog contains the skills, subagents and plugins of one launch. It is safe for concurrent use.
type Catalog struct {
	Skills []*Skill
	Agents []*Agent
	// Conditional are the skills that are unavailable until Claude reads a file that matches their Paths.
	Conditional []*Skill
	Listing     Listing
	Plugins     []*Plugin
	PluginHooks []*hooks.Hook
	Skipped     []claude.Skipped

	resolver nameResolver
}

// Resolve loads the Catalog of launch. layers are that launch's settings.
func Resolve(launch *claude.Launch, layers *settings.Layers, isGitIgnored func(name string) bool) *Catalog {
	l := newLoader(launch, layers, isGitIgnored)
	plugins, pluginSkips := l.loadEnabledPlugins()
	sets := l.loadAllDefinitions(launch.Dir)
	var skips []skipRecord
	for _, set := range sets {
		skips = append(skips, set.skips...)
	}
	var pluginHooks []*hooks.Hook
	for _, plugin := range plugins {
		sets = append(sets, &plugin.definitionSet)
		for _, set := range plugin.hookSets {
			pluginHooks = append(pluginHooks, set.Hooks...)
		}
	}
	c := l.resolvePrecedence(sets)
	c.Plugins, c.PluginHooks, c.Listing = plugins, pluginHooks, l.measureSkillListing(c.Skills)
	c.Skipped = convertSkipRecords(slices.Concat(skips, c.resolver.skips, pluginSkips))
	for _, skill := range c.Conditional {
		skip := skill.newIntentionalSkip(skill.Name, "inactive until a file matches the paths at", skill.Paths.At)
		c.Skipped = append(c.Skipped, skip.Skipped)
	}
	return c
}

// loadAllDefinitions returns the definitions of a launch in dir, except those of plugins, highest precedence first.
func (l *loader) loadAllDefinitions(dir string) []*definitionSet {
	setsByKind := parallel.Map(l.listEnabledDefinitionKinds(), func(kind string) []*definitionSet {
		return l.loadDefinitionsOfKind(kind, dir)
	})
	return slices.Concat(setsByKind...)
}

// resolvePrecedence assigns each name to one definition. sets are ordered highest precedence first.
func (l *loader) resolvePrecedence(sets []*definitionSet) *Catalog {
	c := &Catalog{resolver: newNameResolver(l)}
	for _, set := range sets {
		for _, skill := range set.skills {
			if skill.Paths != nil {
				c.Conditional = append(c.Conditional, skill)
			} else if effective := c.resolver.registerSkill(*skill); effective != nil {
				c.Skills = append(c.Skills, effective)
			}
		}
		start := len(c.Agents)
		for _, agent := range slices.Backward(set.agents) { // within a directory, the last one takes effect
			if c.resolver.tryRegisterAgent(agent) {
				c.Agents = append(c.Agents, agent)
			}
		}
		slices.Reverse(c.Agents[start:])
	}
	for _, skill := range c.Skills {
		c.resolver.registerAlias(skill)
	}
	return c
}
