package hooks

import (
	"slices"

	"ccfg/core/sliceutil"
)

// Subject is the value that the matchers of an event are compared with.
type Subject int

// The subjects.
const (
	// Nothing means that the event ignores its matchers.
	Nothing Subject = iota
	// Tool is the name of the tool that is called. Only these events can use "if".
	Tool
	// Agent is the name of a subagent.
	Agent
	// Other is a source, a kind, a name or an unknown value.
	Other
)

// Event is a point in a session at which Claude Code runs hooks.
type Event struct {
	Name    string
	Subject Subject
	// Values lists the possible subjects, if they are documented.
	Values []string
	// CanBlock means that a malformed entry under this event makes Claude Code reject the owner of the hooks.
	CanBlock bool
	Summary  string
}

// Events lists every event.
var Events = []Event{
	{"PreToolUse", Tool, nil, true, "Before a tool call, which the hook can block"},
	{"PermissionRequest", Tool, nil, true, "When a call needs approval, which the hook can grant or deny"},
	{"PermissionDenied", Tool, nil, false, "After auto mode denies a call"},
	{"PostToolUse", Tool, nil, false, "After a tool call succeeds"},
	{"PostToolUseFailure", Tool, nil, false, "After a tool call fails"},
	{"PostToolBatch", Nothing, nil, false, "After a set of parallel calls has ended"},
	{"PreSkillShellCommand", Other, nil, true, "Before a shell command in a skill runs (undocumented)"},
	{"SessionStart", Other, []string{"startup", "resume", "clear", "compact", "fork"}, false,
		"When a session starts or resumes"},
	{"SessionEnd", Other, []string{"clear", "resume", "logout", "prompt_input_exit", "other"}, false,
		"When a session ends"},
	{"Setup", Other, []string{"init", "maintenance"}, false, "On a launch with --init, --init-only or --maintenance"},
	{"UserPromptSubmit", Nothing, nil, false, "When the user sends a prompt, before Claude sees it"},
	{"UserPromptExpansion", Other, nil, false, "When a typed command expands to a prompt"},
	{"Notification", Other, []string{
		"permission_prompt", "idle_prompt", "auth_success", "elicitation_dialog", "elicitation_url_dialog",
		"elicitation_complete", "elicitation_response", "agent_needs_input", "agent_completed",
	}, false, "When Claude Code notifies the user"},
	{"MessageDisplay", Nothing, nil, false, "While Claude's text is displayed"},
	{"Stop", Nothing, nil, false, "When Claude ends its turn"},
	{"StopFailure", Other, nil, false, "When an API error ends the turn"},
	{"Interrupt", Other, nil, false, "When the user interrupts Claude (undocumented)"},
	{"SubagentStart", Agent, nil, false, "When a subagent starts"},
	{"SubagentStop", Agent, nil, false, "When a subagent ends"},
	{"TeammateIdle", Nothing, nil, false, "When a member of an agent team becomes idle"},
	{"TaskCreated", Nothing, nil, false, "When a task is created"},
	{"TaskCompleted", Nothing, nil, false, "When a task is marked as done"},
	{"PreCompact", Other, []string{"manual", "auto"}, false, "Before the conversation is compacted"},
	{"PostCompact", Other, []string{"manual", "auto"}, false, "After the conversation is compacted"},
	{"PreModelSwitch", Other, nil, false, "Before the model changes (undocumented)"},
	{"PostModelSwitch", Other, nil, false, "After the model changes (undocumented)"},
	{"InstructionsLoaded", Other, []string{
		"session_start", "nested_traversal", "path_glob_match", "include", "compact",
	}, false, "When a CLAUDE.md or a rule enters the context"},
	{"ConfigChange", Other, []string{
		"user_settings", "project_settings", "local_settings", "policy_settings", "skills",
	}, false, "When a settings file or a skill changes during a session"},
	{"CwdChanged", Nothing, nil, false, "When the current directory changes"},
	{"DirectoryAdded", Other, []string{"slash_command", "register_repo_root"}, false,
		"When a working directory is added"},
	{"FileChanged", Other, nil, false, "When a file that the matcher names changes on disk"},
	{"WorktreeCreate", Nothing, nil, false, "When a worktree is created; replaces git worktree add"},
	{"WorktreeRemove", Nothing, nil, false, "When a worktree is removed"},
	{"Elicitation", Other, nil, false, "When an MCP server asks the user something"},
	{"ElicitationResult", Other, nil, false, "After the user answers an MCP server"},
}

// LookupEvent returns the event with exactly this name, or nil.
func LookupEvent(name string) *Event {
	if i := slices.IndexFunc(Events, func(event Event) bool { return event.Name == name }); i >= 0 {
		return &Events[i]
	}
	return nil
}

func listEventNames() []string {
	return sliceutil.Map(Events, func(event Event) string { return event.Name })
}
