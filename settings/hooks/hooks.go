// Package hooks parses hook configuration from any source and determines which hooks run.
//
// Parse converts a "hooks" value to a Set, and MatchHooks selects the hooks for a tool call. For the checks
// (check_*.go), an Inventory analyzes each command as an invocation: its shell line and the scripts that it starts.
package hooks

import (
	"sync"
	"sync/atomic"

	"ccfg/core/check"
	"ccfg/core/claude"
	"ccfg/core/document"
	"ccfg/core/source"
)

// Origin describes where a Set is declared.
type Origin struct {
	Scope claude.Scope
	// ProjectDir is the launch directory to which the hooks apply, or "" if it is unknown.
	ProjectDir string
	// PluginRoot is the value of CLAUDE_PLUGIN_ROOT, or "" if it is unset.
	PluginRoot string
	// Owner is the kind of file that declares the hooks: "settings", "skill", "agent" or "plugin".
	Owner string
	// Env is the "env" value of the same settings file. It may be nil.
	Env *document.Value
}

// Set is the parsed value of one "hooks" key.
type Set struct {
	Origin
	// Hooks lists the well-formed hooks, even if the owner is rejected.
	Hooks []*Hook
	// DeclaredCount is the number of hooks, including malformed ones.
	DeclaredCount int
	// FatalProblems are the problems that make Claude Code reject the owner. The owner's checks report them.
	FatalProblems []*check.Problem

	// Helpers are the other commands of a settings file, such as statusLine. Their scripts are checked too.
	Helpers []*document.Value

	value  *document.Value
	groups []*matcherGroup
	// skippedProblems each invalidate only their own entry. unknownKeys are the keys that are not events.
	skippedProblems []*check.Problem
	unknownKeys     []document.Member
	indexOnce       sync.Once
	// matcherNames contains each pair of an event and an exact name in its matchers. It is built on first use.
	matcherNames map[[2]string]bool
	// slowMatchTime is the time charged to matchTimeBudget. The sets of an Inventory share it.
	slowMatchTime *atomic.Int64
}

// Hook is one handler with its event and matcher.
type Hook struct {
	Event, Matcher, If, Type string
	// Command is the command, or for other types the URL, tool or prompt.
	Command string
	Scope   claude.Scope
	// At is the span of Command, and Value is the whole handler.
	At    source.Span
	Value *document.Value

	set   *Set
	group *matcherGroup
}

// matcherGroup is a matcher with its hooks.
type matcherGroup struct {
	set     *Set
	event   *Event
	value   *document.Value
	matcher *matcher
	hooks   []*Hook
}
