package mcpconfig

import (
	"cmp"
	"strings"

	"ccfg/core/check"
)

// placeholder is text that its author expects to be expanded, and that Claude Code passes literally.
type placeholder struct {
	start, end int
	// replacement is the supported syntax, or "". isUnambiguous is true if it is the only possible meaning.
	replacement   string
	isUnambiguous bool
	// help is used if there is no replacement.
	help string
	// severity is Warning if the text may be intended literally.
	severity check.Severity
}

// maxPlaceholderLength bounds the search for the end of a placeholder.
const maxPlaceholderLength = 200

// findPlaceholders returns the placeholders of text in order. plugin is the server's plugin, or nil.
func findPlaceholders(text string, plugin *Plugin) (placeholders []placeholder) {
	for i := 0; i < len(text); i++ {
		if text[i] != '$' && text[i] != '%' && text[i] != '{' {
			continue
		}
		p := parsePlaceholder(text[i:min(len(text), i+maxPlaceholderLength)], plugin)
		isAdjacent := i > 0 && isVariableNameByte(text[i-1])
		p.start, p.end = i, i+p.end
		if p.severity == check.Error || p.severity == check.Warning && !isAdjacent {
			placeholders = append(placeholders, p)
		}
		i = max(i, p.end-1)
	}
	return placeholders
}

// parsePlaceholder parses the start of text. A result with severity 0 only gives the number of bytes to skip.
func parsePlaceholder(text string, plugin *Plugin) placeholder {
	if ref, ok := parseVariableReferenceAt(text, 0); ok {
		return diagnoseVariableReference(ref, text, plugin)
	}
	parseDelimited := func(opening, closing string) (string, int) {
		rest, opened := strings.CutPrefix(text, opening)
		if content, _, closed := strings.Cut(rest, closing); opened && closed {
			return strings.TrimSpace(content), len(opening) + len(content) + len(closing)
		}
		return "", 0
	}
	if content, end := parseDelimited("${{", "}}"); end > 0 {
		name := content[strings.LastIndexByte(content, '.')+1:]
		return placeholder{end: end, replacement: formatVariableReference(name), severity: check.Error}
	}
	if content, end := parseDelimited("${", "}"); end > 0 {
		p := parseUnsupportedBraceVariable(content, plugin)
		p.end = end
		return p
	}
	if content, end := parseDelimited("$<", ">"); formatVariableReference(content) != "" {
		return placeholder{
			end: end, replacement: formatVariableReference(content), isUnambiguous: true, severity: check.Error,
		}
	}
	if content, end := parseDelimited("$(", ")"); content != "" {
		const help = `export the result and write "${NAME}", or run the server through sh -c`
		return placeholder{end: end, help: help, severity: check.Warning}
	}
	if content, end := parseDelimited("{{", "}}"); formatVariableReference(content) != "" {
		return placeholder{end: end, replacement: formatVariableReference(content), severity: check.Warning}
	}
	return parseUnbracedVariable(text)
}

// parseUnbracedVariable parses %NAME% or $NAME, but not a URL escape such as %c3%a9, a price or a password.
func parseUnbracedVariable(text string) placeholder {
	name := readLeadingVariableName(text[1:])
	end, isUpperCase := 1+len(name), name == strings.ToUpper(name)
	switch {
	case text[0] == '%' && len(name) > 2 && strings.HasPrefix(text[end:], "%"):
		if !isDigit(name[1]) && (isUpperCase || !isHex(name[:2])) {
			return placeholder{end: end + 1, replacement: formatVariableReference(name), severity: check.Warning}
		}
	case text[0] == '$' && len(name) > 1:
		if isUpperCase || end == len(text) && name == strings.ToLower(name) {
			return placeholder{end: end, replacement: formatVariableReference(name), severity: check.Warning}
		}
	}
	return placeholder{}
}

func isHex(text string) bool { return strings.Trim(text, "0123456789abcdefABCDEF") == "" }

// parseUnsupportedBraceVariable parses the content of a ${...} that is not a variableRef.
func parseUnsupportedBraceVariable(content string, plugin *Plugin) placeholder {
	name := readLeadingVariableName(content)
	rest := content[len(name):]
	p := placeholder{severity: check.Error}
	switch {
	case name == "user_config" && plugin.hasUserConfigOptions():
		return placeholder{}
	case rest == "":
		p.replacement, p.isUnambiguous = formatVariableReference(name), name != ""
	case (name == "env" || name == "localEnv" || name == "containerEnv") && (rest[0] == ':' || rest[0] == '.'):
		if _, isValid := parseVariableReferenceAt("${"+rest[1:]+"}", 0); isValid {
			p.replacement, p.isUnambiguous = "${"+rest[1:]+"}", true
		}
	case name == "user_config" && plugin != nil:
		return placeholder{help: `declare it under "userConfig" in plugin.json`, severity: check.Error}
	case name == "input" || name == "user_config" || name == "secrets":
		p.replacement = formatVariableReference(toVariableName(rest))
	case rest[0] == '-' && name != "":
		// ${api-key} may be a name with a hyphen, not a default.
		isDefault := rest != strings.ToUpper(rest) || formatVariableReference(rest[1:]) == ""
		p.replacement, p.isUnambiguous = "${"+name+":"+rest+"}", name == strings.ToUpper(name) && isDefault
	case strings.HasPrefix(rest, ":="):
		p.replacement = "${" + name + ":-" + rest[2:] + "}"
	case strings.HasPrefix(rest, ":?"), strings.HasPrefix(rest, ":+"):
		p.replacement = formatVariableReference(name)
	case name != strings.ToUpper(name) || name == "":
		p.severity = check.Warning // it may be a template that the server expands
	}
	return p
}

// diagnoseVariableReference detects a ref in text that is nested, or that names a variable only an editor or plugin
// provides.
func diagnoseVariableReference(ref variableRef, text string, plugin *Plugin) placeholder {
	p := placeholder{end: ref.end, severity: check.Error}
	switch project, inPlugin := "${CLAUDE_PROJECT_DIR:-.}", plugin != nil; {
	case strings.Contains(ref.defaultValue, "${"):
		p.end += len(text[ref.end:]) - len(strings.TrimLeft(text[ref.end:], "}"))
		p.help = `a default ends at the first "}" and is not expanded: use a literal default`
	case ref.hasDefault && inPlugin && ref.name == "CLAUDE_PLUGIN_ROOT":
		p.replacement, p.severity = formatVariableReference(ref.name), check.Warning
	case ref.hasDefault, inPlugin && isPluginVariable(ref.name):
		p.severity = 0
	case ref.name == "workspaceFolder", ref.name == "workspaceRoot", ref.name == "CLAUDE_PROJECT_DIR":
		if p.replacement, p.isUnambiguous = project, true; inPlugin {
			p.replacement = "${CLAUDE_PROJECT_DIR}"
		}
	case ref.name == "userHome":
		p.replacement, p.isUnambiguous = "${HOME}", true
	case isPluginVariable(ref.name):
		p.help = "it is set only in plugins: add .claude-plugin/plugin.json, or write " + check.Quote(project)
	case ref.name == "workspaceFolderBasename", ref.name == "pathSeparator", ref.name == "extensionPath",
		ref.name == "__dirname":
		p.help = "only other clients expand it: write the literal value"
	default:
		p.severity = 0
	}
	return p
}

func (p placeholder) formatHelp() string {
	if p.replacement != "" {
		return "write " + check.Quote(p.replacement)
	}
	return cmp.Or(p.help, "only ${NAME} and ${NAME:-default} are expanded")
}
