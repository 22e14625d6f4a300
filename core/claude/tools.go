package claude

import (
	"slices"
	"strings"

	"ccfg/core/suggest"
)

// HeadlessTools are the tools of `claude -p` on Linux. Some are available only when they are requested by name.
var HeadlessTools = []string{
	"Agent", "Bash", "CronCreate", "CronDelete", "CronList", "Edit", "EnterWorktree", "ExitWorktree", "Glob", "Grep",
	"ListAgents", "Monitor", "NotebookEdit", "Read", "ReportFindings", "ScheduleWakeup", "SendMessage", "Skill",
	"TaskCreate", "TaskGet", "TaskList", "TaskStop", "TaskUpdate", "ToolSearch", "WebFetch", "WebSearch", "Workflow",
	"Write",
}

// ConditionalTools are offered only in the terminal, on other systems or with certain flags.
var ConditionalTools = []string{
	"Artifact", "ArtifactCheck", "ArtifactComments", "ArtifactData", "AskUserQuestion", "EndConversation",
	"EnterPlanMode", "ExitPlanMode", "ListMcpResourcesTool", "LSP", "PowerShell", "PushNotification",
	"ReadMcpResourceTool", "RemoteTrigger", "SendUserFile", "ShareOnboardingGuide", "StructuredOutput", "TaskOutput",
	"TodoWrite", "WaitForMcpServers",
}

// legacyToolNames are names that Claude Code still accepts silently, although they provide no tool.
var legacyToolNames = []string{
	"AgentOutputTool", "BashOutput", "BashOutputTool", "ListMcpResources", "ReadMcpResource",
	"TeamCreate", "TeamDelete",
}

// CanonicalToolName returns the current name of a tool if name is an older alias, and otherwise name.
func CanonicalToolName(name string) string {
	switch name {
	case "Task":
		return "Agent"
	case "KillShell", "KillBash":
		return "TaskStop"
	}
	return name
}

// LookupRetiredTool reports whether name is a removed tool, and returns its successor, if any.
func LookupRetiredTool(name string) (successor string, retired bool) {
	switch name {
	case "MultiEdit":
		return "Edit", true
	case "LS":
		return "Glob", true
	case "NotebookRead", "View":
		return "Read", true
	case "SlashCommand":
		return "Skill", true
	}
	return "", name == "TodoRead"
}

// KnownToolNames returns the built-in tools and ExtraTools.
func (l *Launch) KnownToolNames() []string {
	return slices.Concat(HeadlessTools, ConditionalTools, l.ExtraTools)
}

// IsKnownTool reports whether Claude Code accepts name as a tool. Any MCP name may be one.
func (l *Launch) IsKnownTool(name string) bool {
	name = CanonicalToolName(name)
	return strings.HasPrefix(name, "mcp__") ||
		slices.Contains(HeadlessTools, name) || slices.Contains(ConditionalTools, name) ||
		slices.Contains(legacyToolNames, name) || slices.Contains(l.ExtraTools, name)
}

// SuggestTool returns the successor of the removed tool name, or the tool that name misspells.
func (l *Launch) SuggestTool(name string) (string, bool) {
	if successor, _ := LookupRetiredTool(name); successor != "" {
		return successor, true
	}
	return suggest.FindClosest(name, append(l.KnownToolNames(), "Task"))
}

// NormalizeServerName returns a server name as it appears in mcp__NAME__tool.
func NormalizeServerName(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || '0' <= r && r <= '9' || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' {
			return r
		}
		return '_'
	}, name)
}

// DefinedNames lists the names that a repository defines, so that checks can distinguish typos from external names.
type DefinedNames struct{ Servers, Skills, Agents []string }
