package permissions

import "slices"

// PrimaryArgumentField returns the input field of tool that the content of a rule is matched against, or "".
func PrimaryArgumentField(tool string) string {
	switch tool {
	case "Bash", "PowerShell", "Monitor":
		return "command"
	case "WebFetch":
		return "url"
	case "WebSearch":
		return "query"
	case "Skill":
		return "skill"
	case "Agent":
		return "subagent_type"
	}
	return getPathInputField(tool)
}

// getPathInputField returns the input field that contains the path of a file tool, or "" for other tools.
func getPathInputField(tool string) string {
	switch tool {
	case "Read", "Edit", "Write":
		return "file_path"
	case "NotebookEdit":
		return "notebook_path"
	case "Glob", "Grep":
		return "path"
	}
	return ""
}

// isFieldForbiddenInRule reports whether Claude Code forbids Tool(field:value) for field.
func isFieldForbiddenInRule(tool, field string) bool {
	return field == PrimaryArgumentField(tool) && tool != "Skill" && tool != "Agent" && tool != "WebSearch"
}

// Edit(path) rules apply to writingTools, and Read(path) rules to the other file tools.
var writingTools = []string{"Edit", "Write", "NotebookEdit", "MultiEdit"}

func isWritingTool(tool string) bool { return slices.Contains(writingTools, tool) }

// promptingTools, like MCP tools, need approval unless a rule allows them. Tools absent from this file need none.
var promptingTools = []string{
	"Artifact", "ExitPlanMode", "Monitor", "PowerShell", "ShareOnboardingGuide", "WebFetch", "WebSearch", "Workflow",
}

// A write to protectedDirs or protectedFiles, at any depth, always needs approval.
var (
	protectedDirs = []string{
		".git", ".claude", ".vscode", ".idea", ".husky", ".cargo", ".devcontainer", ".yarn", ".mvn",
	}
	protectedFiles = []string{
		".mcp.json", ".claude.json", ".gitconfig", ".gitmodules", ".envrc", ".profile",
		".bashrc", ".bash_profile", ".bash_login", ".bash_aliases", ".bash_logout",
		".zshrc", ".zprofile", ".zshenv", ".zlogin", ".zlogout",
		".npmrc", ".yarnrc", ".yarnrc.yml", ".pnp.cjs", ".pnp.loader.mjs", ".pnpmfile.cjs",
		"bunfig.toml", ".bunfig.toml", ".bazelrc", ".bazelversion", ".bazeliskrc",
		".pre-commit-config.yaml", "lefthook.yml", "lefthook.yaml", ".lefthook.yml", ".lefthook.yaml",
		"gradle-wrapper.properties", "maven-wrapper.properties",
		".devcontainer.json", ".ripgreprc", "pyrightconfig.json",
	}
)
