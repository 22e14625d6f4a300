package skills

import (
	"errors"
	"slices"
	"strings"
	"unicode"
)

var builtInAgents = []string{"claude", "Explore", "general-purpose", "Plan", "statusline-setup"}

var terminalOnlyAgents = []string{"claude-code-guide", "fork"}

var bundledSkills = []string{
	"batch", "claude-api", "code-review", "dataviz", "debug", "deep-research", "doctor", "fewer-permission-prompts",
	"keybindings-help", "loop", "plugin-authoring", "run", "run-skill-generator", "simplify", "update-config", "verify",
	"workflow-authoring",
}

// builtInCommands includes the terminal-only commands and all aliases.
var builtInCommands = []string{
	"add-dir", "advisor", "agents", "artifacts", "auto-mode-setup", "autocompact", "autofix-pr", "background", "branch",
	"btw", "bug", "cd", "chrome", "clear", "color", "compact", "config", "context", "continue", "copy", "cost",
	"design-login", "design-sync", "desktop", "diff", "effort", "exit", "export", "fast", "feedback", "focus", "fork",
	"goal", "heapdump", "help", "hooks", "ide", "import", "init", "insights", "install-github-app", "install-slack-app",
	"keybindings", "list-agents", "login", "logout", "mcp", "memory", "mobile", "model", "new", "output-style",
	"passes", "permissions", "plan", "plugin", "powerup", "privacy-settings", "quit", "radio", "recap", "release-notes",
	"reload-plugins", "reload-skills", "remote-control", "remote-env", "rename", "reset", "resume", "review", "rewind",
	"sandbox", "schedule", "scroll-speed", "security-review", "settings", "setup-bedrock", "setup-vertex", "skills",
	"stats", "status", "statusline", "stickers", "stop", "subtask", "tasks", "team-onboarding", "teleport",
	"terminal-setup", "theme", "tui", "ultrareview", "undo", "upgrade", "usage", "usage-credits", "voice", "web-setup",
	"workflows",
}

var mainAgentOnlyTools = []string{"AskUserQuestion", "EndConversation", "EnterPlanMode", "ScheduleWakeup", "Workflow"}

const maxAgentNameLength = 256

// IsBuiltIn reports whether a definition with this kind and name replaces one of Claude Code's own.
func IsBuiltIn(definitionKind, name string) bool {
	if definitionKind == KindAgent {
		return slices.Contains(builtInAgents, name)
	}
	return slices.Contains(bundledSkills, name) || slices.Contains(builtInCommands, name)
}

// ValidateName returns why a definition with this kind and name would not be loaded, or could not be typed.
// The error is a predicate, such as "is empty", whose subject is the name.
func ValidateName(definitionKind, name string) error {
	switch {
	case name == "":
		return errors.New("is empty")
	case definitionKind == KindAgent:
		return validateAgentName(name)
	case definitionKind == KindSkill && isReservedDirName(name):
		return errors.New("is reserved by Claude Code")
	case definitionKind == KindCommand && strings.EqualFold(name, "skill"):
		return errors.New("would shadow the other commands in its directory")
	case !hasNoWhitespace(name):
		return errors.New("contains a space, so it cannot be typed after a slash")
	case strings.Contains(name, "/"):
		return errors.New(`contains "/"`)
	}
	return nil
}

func validateAgentName(name string) error {
	switch {
	case strings.Contains(name, ":"):
		return errors.New(`contains ":", which only plugins may use`)
	case strings.HasPrefix(name, "-"):
		return errors.New(`starts with "-"`)
	case countUTF16Units(name) > maxAgentNameLength:
		return errors.New("exceeds 256 characters")
	}
	return nil
}

func isReservedDirName(dirName string) bool {
	return strings.EqualFold(dirName, "synced") || dirName == "anthropic-skills"
}

func hasNoWhitespace(name string) bool { return !strings.ContainsFunc(name, unicode.IsSpace) }

// HasAgent reports whether name is a built-in or loaded subagent. A skill forks into general-purpose for other names.
func (c *Catalog) HasAgent(name string) bool {
	return slices.Contains(builtInAgents, name) || slices.Contains(terminalOnlyAgents, name) ||
		slices.ContainsFunc(c.Agents, func(agent *Agent) bool { return agent.Name == name })
}
