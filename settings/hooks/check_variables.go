package hooks

import (
	"slices"
	"strings"

	"ccfg/core/check"
)

const (
	stdinHelp      = "read the event JSON from stdin, for example with jq -r .tool_input.file_path"
	projectDirHelp = `start the path with "$CLAUDE_PROJECT_DIR"`
)

// suggestHelpForUnsetVariable returns help if name is commonly but wrongly expected to be set by Claude Code, and
// otherwise "".
func suggestHelpForUnsetVariable(name string) (help string, isSerious bool) {
	switch name {
	case "CLAUDE_PROJECT_ROOT", "CLAUDE_PROJECT_PATH", "CLAUDE_WORKING_DIR", "CLAUDE_WORKSPACE":
		return "write $CLAUDE_PROJECT_DIR", true
	case "CLAUDE_SKILL_DIR":
		return "in the hooks of a skill, ${CLAUDE_PLUGIN_ROOT} is the skill's directory", true
	case "CLAUDE_PLUGIN_DIR", "CLAUDE_PLUGIN_PATH":
		return "write ${CLAUDE_PLUGIN_ROOT}", true
	case "CLAUDE_SESSION_ID":
		return "write $CLAUDE_CODE_SESSION_ID, or read .session_id from stdin", false
	}
	if resemblesEventDataVariable(name) {
		return stdinHelp, true
	}
	return "", false
}

// resemblesEventDataVariable reports whether name suggests event data, which Claude Code passes only on stdin.
func resemblesEventDataVariable(name string) bool {
	switch name {
	case "CLAUDE_FILE", "CLAUDE_FILES", "CLAUDE_FILE_PATH", "CLAUDE_FILE_PATHS", "CLAUDE_EDITED_FILE",
		"CLAUDE_COMMAND", "CLAUDE_BASH_COMMAND", "CLAUDE_PROMPT", "CLAUDE_USER_PROMPT", "CLAUDE_NOTIFICATION",
		"CLAUDE_HOOK_INPUT", "CLAUDE_EVENT_TYPE", "CLAUDE_TOOL",
		"TOOL_NAME", "TOOL_OUTPUT", "TOOL_RESULT", "TOOL_RESPONSE", "STDIN_JSON":
		return true
	}
	return strings.HasPrefix(name, "CLAUDE_TOOL_") || strings.HasPrefix(name, "TOOL_INPUT")
}

// inlineOnlyVariables are too generic to report in a script, but nothing can set them for an inline command.
var inlineOnlyVariables = []string{"FILE", "FILEPATH", "FILE_PATH", "file", "file_path", "USER_PROMPT"}

func reportUnsetVariable(inv *hookInvocation, report check.Report) {
	finding := inv.findUnexpandedVariable()
	for _, prog := range inv.programs {
		isFirstUse := func(script *scriptRef) bool { return script.program == prog && !script.isDuplicate }
		if finding == nil && (prog.file == nil || slices.ContainsFunc(inv.scripts, isFirstUse)) {
			finding = inv.findUnsetVariable(prog)
		}
	}
	if finding != nil {
		report(*finding)
	}
}

// findUnexpandedVariable returns a finding for a path whose variable is never expanded, or nil.
func (inv *hookInvocation) findUnexpandedVariable() *check.Finding {
	if placeholder := "${CLAUDE_PLUGIN_ROOT}"; inv.set.Owner == "settings" && inv.line.contains(placeholder) {
		message := placeholder + " is set only for plugins and skills, so Claude Code refuses to run this hook"
		return &check.Finding{At: inv.At.NarrowTo(placeholder), Message: message, Help: projectDirHelp}
	}
	prefixes := []string{"$CLAUDE_PROJECT_DIR", "${CLAUDE_PROJECT_DIR", "$CLAUDE_PLUGIN_ROOT"}
	for _, script := range inv.scripts {
		word := script.word
		hasPrefix := func(prefix string) bool { return strings.HasPrefix(word.Value, prefix) }
		if !word.Literal || !slices.ContainsFunc(prefixes, hasPrefix) {
			continue
		}
		help := "put it in double quotes"
		if inv.hasArgs {
			help = `with "args" there is no shell, and only the form with braces is expanded: ${CLAUDE_PROJECT_DIR}`
		}
		message := "the variable in " + check.Quote(word.Value) + " is never expanded, so " +
			inv.describeStartFailureEffect()
		return &check.Finding{At: inv.mapRangeToSourceSpan(word.Range), Message: message, Help: help}
	}
	return nil
}

// findUnsetVariable returns a finding for the first variable in prog that is never set, or nil.
func (inv *hookInvocation) findUnsetVariable(prog *program) *check.Finding {
	isInline := prog.file == nil
	for _, variable := range prog.listReadVariables() {
		help, isSerious := suggestHelpForUnsetVariable(variable.Name)
		isEventData := resemblesEventDataVariable(variable.Name)
		switch {
		case isInline && slices.Contains(inlineOnlyVariables, variable.Name):
			help = stdinHelp
		case isInline && variable.Name == pluginRootVar && inv.set.Owner == "settings":
			help, isSerious = projectDirHelp, true
		case help == "":
			continue
		}
		// A default value or a second source shows that the author does not rely on the variable.
		hasFallback := hasDefaultValueOperator(variable) && len(variable.Inner) > 0 && variable.Inner[0].Value != ""
		if !isInline && isEventData {
			hasFallback = prog.mayReadStdin()
		}
		if hasFallback || inv.maySetVariable(prog, variable.Name) {
			continue
		}
		problem := "reads $" + variable.Name + ", which Claude Code never sets, so it is always empty"
		finding := inv.newProgramFinding(prog, variable.Range, problem, help)
		if !isSerious || prog.mayReadStdin() || !isEventData && (!isInline || prog.hasFileTest()) {
			finding.Severity = check.Warning
		}
		return &finding
	}
	return nil
}

func (inv *hookInvocation) maySetVariable(prog *program, name string) bool {
	return inv.set.Env.Get(name) != nil || prog.mayAssign(name) || inv.line.mayAssign(name) ||
		prog.runsDynamicCode() || inv.line.runsDynamicCode()
}
