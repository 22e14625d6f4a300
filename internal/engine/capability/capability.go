// Package capability lists what a configuration runs, grants and restricts, as one flat list of Capability values.
package capability

import (
	"cmp"

	"ccfg/core/source"
	"ccfg/core/vfs"
	"ccfg/internal/engine/project"
	"ccfg/settings/permissions"
	"ccfg/skills"
)

// Direction is the effect of a capability or a change on what Claude may do.
type Direction int

// The directions, most significant first. Context affects only the text that the model receives.
const (
	Widens Direction = iota
	Narrows
	Context
	Other
)

func (d Direction) String() string { return [...]string{"widens", "narrows", "context", "other"}[d] }

// Reverse swaps Widens and Narrows.
func (d Direction) Reverse() Direction { return [...]Direction{Narrows, Widens, Context, Other}[d] }

// Kind is the type of a Capability.
type Kind byte

// The kinds, each with the content of its Name.
const (
	DroppedFile      Kind = iota // the path of a settings file that Claude Code ignores
	Rule                         // a permission rule
	RuleException                // a negated permission rule
	Mode                         // the initial permission mode
	Directory                    // an additional working directory
	Setting                      // the dotted key of a scalar or an ordered list
	EnvVariable                  // "env." and the variable name
	Allowlist                    // the dotted key
	ListItem                     // the dotted key of the list
	Hook                         // nothing: see Command and Trigger
	Server                       // the name of an MCP server
	Script                       // the path of a script that a command runs, whether or not it exists
	ScriptContent                // the script's path
	ScriptExecutable             // the script's path
	Skill                        // "/" and the name of a skill or command, as for the next five kinds
	SkillModelInvocation
	SkillUserInvocation
	SkillPaths
	SkillFork
	SkillRule
	Agent // the name of a subagent, as for the next three kinds
	AgentTools
	AgentMode
	AgentOption
)

// Capability is one thing that a configuration runs, grants or restricts.
// Its strings come from the repository unredacted, except for Label.
type Capability struct {
	Kind Kind
	// Key identifies the capability across revisions. ParentKey is the Key of the one that contains it, or "".
	Key, ParentKey string
	At             source.Span
	Direction      Direction
	// Value is the content that can change while Key stays the same.
	Name, Value string
	// Command is the command line or URL that runs. Trigger is a hook's event, with its matcher and condition.
	Command, Trigger string
	// Label qualifies Kind in ccfg's own words, such as "command" for a Skill or "denied" for a Rule.
	Label string
	// IsHighRisk is true for a broad grant, and for anything that disables a safeguard.
	IsHighRisk bool
	// IsDefault is true for a Setting that only restates its default value.
	IsDefault bool
	// CanBlock is true for a blocking hook and its scripts, whose removal widens too.
	CanBlock bool
	// SendsRequest is true for an HTTP hook.
	SendsRequest bool
	// Rule is set for an effective Rule or RuleException, and Agent for Agent and AgentTools.
	Rule  *permissions.Rule
	Agent *skills.Agent
}

// List returns the capabilities of the launch that p resolves.
func List(repo *vfs.Repo, p *project.Project) []Capability {
	var b capabilityCollector
	b.addPermissions(p.Launch, p.Settings)
	b.addHooks("", p.Hooks())
	b.addAutoRunScripts(repo, p)
	b.addSettings(p.Settings)
	b.addServers(p.Servers)
	b.addSkills(p.Skills)
	b.addAgents(p.Skills)
	return b.capabilities
}

type capabilityCollector struct{ capabilities []Capability }

// add appends c and returns it with its final Key.
// The given c.Key, which defaults to c.Name, need only be unique within its Kind and parent.
func (b *capabilityCollector) add(c Capability) Capability {
	c.Key = c.ParentKey + string(rune(c.Kind)) + cmp.Or(c.Key, c.Name) + "\x00"
	b.capabilities = append(b.capabilities, c)
	return c
}

// addChild is add for a child that inherits Name, and by default At, from parent, which is a result of add.
func (b *capabilityCollector) addChild(parent, child Capability) Capability {
	child.ParentKey, child.Name, child.At = parent.Key, parent.Name, cmp.Or(child.At, parent.At)
	return b.add(child)
}
