package permissions

import (
	"strings"

	"ccfg/core/check"
	"ccfg/core/claude"
	"ccfg/core/suggest"
)

// mapForeignToolToClaudeTool returns the Claude Code tool that corresponds to another product's tool name, or "".
func mapForeignToolToClaudeTool(name string) string {
	switch name {
	case "Shell", "Terminal", "Exec", "Execute", "Run", "RunCommand":
		return "Bash"
	case "ReadFile":
		return "Read"
	case "WriteFile":
		return "Write"
	case "EditFile", "Update":
		return "Edit"
	case "Fetch":
		return "WebFetch"
	}
	return ""
}

func (r *Rule) diagnoseUnknownTool(launch *claude.Launch) *ruleProblem {
	const message = "names an unknown tool"
	if successor, retired := claude.LookupRetiredTool(r.Tool); retired {
		return r.diagnoseRetiredTool(successor)
	}
	variant, isVariant := suggest.FindSpellingVariant(r.Tool, launch.KnownToolNames())
	switch similar, hasSimilar := launch.SuggestTool(r.Tool); {
	case isVariant:
		return newProblemWithReplacements(message, r.formatRulesWithTool(variant), true)
	case mapForeignToolToClaudeTool(r.Tool) != "":
		return newProblemWithReplacements(message, r.formatRulesWithTool(mapForeignToolToClaudeTool(r.Tool)), false)
	case isMCPTool(strings.ToLower(r.Tool)):
		return newProblemWithReplacements(message, r.formatRulesWithTool("mcp__"+r.Tool[len("mcp__"):]), true)
	case strings.HasPrefix(r.Tool, "["):
		return newProblem("starts a list inside a string", "remove the quotes around the list, or its square brackets")
	case hasSimilar:
		return newProblemWithReplacements(message, r.formatRulesWithTool(similar), false).withMaxSeverity(check.Warning)
	case claude.NormalizeServerName(r.Tool) != r.Tool:
		return newProblem(message, "write Tool or Tool(pattern)")
	}
	const help = "if the tool is newer than ccfg, list it in .ccfg.yaml"
	return newProblem("names a tool that is unknown to ccfg", help).withMaxSeverity(check.Info)
}

func (r *Rule) diagnoseRetiredTool(successor string) *ruleProblem {
	p := newProblem("names a tool that no longer exists", "remove it")
	switch {
	case !isWritingTool(r.Tool):
		return p.withMaxSeverity(check.Info)
	case r.Content == "":
		return p.withReplacements(r.formatRulesWithTool(successor), false).withMaxSeverity(check.Warning)
	}
	return p.withReplacements(r.formatRulesWithTool(successor), true).withMaxSeverity(check.Error)
}
