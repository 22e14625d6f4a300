// Package skills resolves skills, commands, subagents and plugins.
//
// Resolve returns the Catalog of one launch, and Scan returns the Inventory of a whole repository. Both list the
// search paths, scan each directory, parse each file and resolve name precedence (load_*.go). Whatever is not loaded
// gets a skipRecord with a typed reason, from which check_*.go derives the findings. skill*.go, agent*.go and
// plugin*.go parse each kind. keys.go, names.go and package manifest have the keys and names that Claude Code knows.
package skills

import (
	"ccfg/core/claude"
	"ccfg/core/document"
	"ccfg/core/source"
	"ccfg/mcpconfig"
	"ccfg/rules"
	"ccfg/settings/hooks"
	"ccfg/settings/permissions"
)

// The kinds of definition, and the plugins that bundle them.
const (
	KindSkill    = "skill"
	KindCommand  = "command"
	KindAgent    = "agent"
	KindWorkflow = "workflow"
	KindPlugin   = "plugin"
)

// Skill is a skill, command or saved workflow that takes effect.
type Skill struct {
	// Kind is KindSkill, KindCommand or KindWorkflow.
	Kind, Name, Description string
	// Alias is an additional name, or "".
	Alias  string
	Source *source.File
	Scope  claude.Scope
	// UserInvocable and ModelInvocable say who can invoke this definition by Name, after overrides and shadowing.
	UserInvocable, ModelInvocable bool
	// Forked skills run in the subagent Agent, or in the general-purpose subagent.
	Forked bool
	Agent  string
	// AllowRules are the rules that the skill pre-approves, and DenyRules are its deny rules.
	AllowRules, DenyRules []*permissions.Rule
	Hooks                 *hooks.Set
	// Paths is the condition that activates the skill, or nil.
	Paths *rules.Paths

	*definition
	isListedByNameOnly bool
}

// Agent is a subagent that takes effect.
type Agent struct {
	Name, Description string
	Source            *source.File
	Scope             claude.Scope
	// Tools are the effective tools. If AllTools is set, the subagent instead has every tool but DisallowedTools.
	Tools, DisallowedTools []string
	AllTools               bool

	*definition
	// toolEntries and disallowedEntries are the items of "tools" and "disallowedTools".
	toolEntries, disallowedEntries []toolEntry
	// memoryTools are the tools that only the "memory" key grants.
	memoryTools []string
}

// Plugin is a directory that bundles components: skills, commands, subagents, hooks and MCP servers.
type Plugin struct {
	// Name is the prefix of each component's name, and Root is the value of CLAUDE_PLUGIN_ROOT.
	Name, Root string
	Servers    *mcpconfig.Plugin

	// manifest is plugin.json, and entry is the plugin's marketplace entry. Either may be nil.
	manifest, entry     *document.Value
	isAtMarketplaceRoot bool
	hookSets            []*hooks.Set
	// isRejected means that no component is loaded.
	isRejected bool
	definitionSet
}

// Listing is the size of the skill list in Claude's context, in characters.
type Listing struct {
	// ConfiguredSize is the size of the configured skills' rows, and BundledSize is that of the bundled skills' rows.
	ConfiguredSize, BundledSize, Budget int
	// NameOnly names the skills whose description is omitted because it exceeds Budget.
	NameOnly []string
}
