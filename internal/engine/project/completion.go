package project

import (
	"slices"

	"ccfg/core/schema"
	"ccfg/core/source"
	"ccfg/mcpconfig"
	"ccfg/rules"
	"ccfg/settings/hooks"
)

// CompletionSchema returns the keys that are valid in the file at realPath, or nil if Claude Code reads none there.
// If inFrontmatter is false, the file is JSON.
func (s *Inventory) CompletionSchema(realPath string) (keys *schema.Schema, inFrontmatter bool) {
	isTarget := func(file *source.File) bool { return s.Repo.Resolve(file.Path) == realPath }
	tools := s.Hooks().Launch.KnownToolNames()
	events := hooks.CompletionSchema(tools, s.Skills().AgentNames)
	for _, file := range s.Settings().Files {
		if isTarget(file.Source) {
			return file.CompletionSchema(tools, events), false
		}
	}
	switch {
	case s.Skills().IsPluginHooksFile(realPath):
		return schema.ObjectOf(schema.NewField("hooks", events, "The plugin's hooks, by event")), false
	case slices.ContainsFunc(s.Servers().ListDedicatedServerFiles(), isTarget):
		return mcpconfig.CompletionSchema(), false
	case s.Rules().FindRuleByPath(realPath) != nil:
		return rules.CompletionSchema(), true
	}
	return s.Skills().CompletionSchema(realPath, events), true
}

// FindFrontmatterPathGlobs returns the "paths" of the rule or skill at realPath, or nil, and the directory they are
// relative to.
func (s *Inventory) FindFrontmatterPathGlobs(realPath string) (paths *rules.Paths, baseDir string) {
	if rule := s.Rules().FindRuleByPath(realPath); rule != nil {
		return rule.Paths, rule.Base
	}
	return s.Skills().FindPathsFrontmatter(realPath)
}
