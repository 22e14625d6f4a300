package diff

import "ccfg/internal/engine/capability"

// operation is what happened to a capability.
type operation int

const (
	added operation = iota
	removed
	modified
)

// templates contains a message for each operation. An operation without one is not reported.
type templates [3]string

var changeTemplates = [...]templates{
	capability.DroppedFile: {"Claude Code now ignores $name"},
	capability.Rule:        {"$name is now $label", "$name is no longer $label"},
	capability.RuleException: {
		"$name is now an exception to what is $label",
		"$name is no longer an exception to what is $label",
	},
	capability.Mode:        {"sessions now start in $name mode", "sessions no longer start in $name mode"},
	capability.Directory:   {"Claude may now work in $name", "Claude may no longer work in $name"},
	capability.Setting:     {"$name is now $value", "$name is no longer set", "$name is now $value"},
	capability.EnvVariable: {"$name is now set", "$name is no longer set", "$name has a new value"}, // may be a secret
	capability.Allowlist:   {"$name is now an active allowlist", "$name is no longer an active allowlist"},
	capability.ListItem:    {"$name now contains $items", "$name no longer contains $items"},
	capability.Hook: {
		"a hook now runs $command on $trigger",
		"a hook no longer runs $command on $trigger",
		"the options of the hook $command on $trigger changed",
	},
	capability.Server: {
		"new MCP server $name: $command",
		"the MCP server $name no longer starts",
		"the MCP server $name is modified: $command",
	},
	capability.ScriptContent: {
		"$name, which $label runs, now exists",
		"$name, which $label runs, no longer exists",
		"$name, which $label runs, is modified",
	},
	capability.ScriptExecutable: {
		"$name, which $label runs, is now executable",
		"$name, which $label runs, is no longer executable",
	},
	capability.Skill: {
		"new $label $name",
		"the $label $name no longer loads",
		"the $label $name is modified",
	},
	capability.SkillModelInvocation: {"$name is now model-invocable", "$name is no longer model-invocable"},
	capability.SkillUserInvocation:  {"$name is now user-invocable", "$name is no longer user-invocable"},
	capability.SkillPaths: {
		"$name is now available only for $value",
		"$name is now available on every launch",
		"$name is now available only for $value",
	},
	capability.SkillFork: {"$name now runs in the subagent $value", "$name no longer runs in the subagent $value"},
	capability.SkillRule: {"$name now $label $items", "$name no longer $label $items"},
	capability.Agent: {
		"new subagent $name, with $tools",
		"the subagent $name no longer loads",
		"the subagent $name is modified",
	},
	capability.AgentTools: {modified: "the subagent $name now has $tools"},
	capability.AgentMode: {
		"the subagent $name now runs in $value mode",
		"the subagent $name no longer runs in $value mode",
	},
	capability.AgentOption: {
		"the subagent $name now sets $label to $value",
		"the subagent $name no longer sets $label",
		"the subagent $name now sets $label to $value",
	},
}

// hazardTemplates complete the sentence "it would".
var hazardTemplates = [len(changeTemplates)]templates{
	capability.DroppedFile:   {"make Claude Code ignore $name"},
	capability.RuleException: {"activate the exception $name"},
	capability.Rule: {
		"activate the broad allow rule $name",
		"stop restricting calls that $name matches now",
	},
	capability.Mode:      {"set the default mode to $name", "disable $name mode"},
	capability.Directory: {"grant access to all of $name"},
	capability.Setting:   {"set $name to $value", "unset $name", "set $name to $value"},
	capability.Allowlist: {removed: "unset $name"},
	capability.ListItem:  {"add to $name the item $items", "remove from $name the item $items"},
	capability.Hook:      {removed: "disable a $trigger hook"},
	capability.SkillRule: {"let $name use $items without approval", "remove from $name the deny rule $items"},
	capability.AgentMode: {
		"set the permission mode of the subagent $name to $value",
		"take the subagent $name out of $value mode",
	},
}
