package mcpconfig

import (
	"path"
	"strings"
	"sync"

	"ccfg/core/check"
	"ccfg/core/document"
	"ccfg/core/secret"
	"ccfg/core/source"
)

func newVariableChecks() []check.Check[*Inventory] {
	const remote = `"wiki": {"type": "http", "url": "https://wiki.example.com/mcp", ` +
		`"headers": {"Authorization": "Bearer `
	return []check.Check[*Inventory]{{
		ID: "mcp-placeholder-literal", Severity: check.Error,
		Summary: "A placeholder is passed to an MCP server unexpanded",
		Doc: "Claude Code expands only `${NAME}` and `${NAME:-default}`: not `$NAME`, `${env:NAME}`, " +
			"`${input:name}`, `%NAME%` or `$(command)`. It does not set `workspaceFolder`, nor `CLAUDE_PROJECT_DIR` " +
			"outside a plugin. Text that a shell evaluates, as after `sh -c`, is not reported. In a server that a " +
			"subagent's frontmatter defines, even `${NAME}` is expanded only in `headers`.",
		Fix:  "Rewrites `${env:NAME}`, `$<NAME>`, `${NAME-default}` and the variables for the project directory.",
		Bad:  newServersExample(remote + `${env:WIKI_TOKEN}"}}`),
		Good: newServersExample(remote + `${WIKI_TOKEN}"}}`),
		Run:  forEachEntry(checkUnexpandedPlaceholders),
	}, {
		ID: "mcp-variable-withheld", Severity: check.Error,
		Summary: "Claude Code expands a credential variable to an empty string",
		Doc: "In a remote server's `url` and `headers`, variables such as `ANTHROPIC_API_KEY`, `NPM_TOKEN` and " +
			"`AWS_SECRET_ACCESS_KEY` expand to an empty string, even with a default. From a local server, only " +
			"Claude Code's own login is withheld. Export the value under another name.",
		Bad:  newServersExample(remote + `${NPM_TOKEN}"}}`),
		Good: newServersExample(remote + `${WIKI_TOKEN}"}}`),
		Run:  forEachEntry(checkWithheldCredentialVars),
	}, {
		ID: "mcp-variable-unset", Severity: check.Warning,
		Summary: "A variable is set only where expansion does not read it",
		Doc: "Variables come from Claude Code's own environment and from `env` in user or managed settings. " +
			"`env` in project or local settings applies only to header variables without a default, and a server's " +
			"own `env` does not apply to the rest of its entry. An unset variable is passed unexpanded. `lint " +
			"--user` also lists those that are unset on this machine.",
		Bad: newServersExample(`"docs": {"command": "docs-mcp", "args": ["--team", "${TEAM}"]}`).
			WithFiles(".claude/settings.json", `{"env": {"TEAM": "blue"}}`+"\n"),
		Good: newServersExample(`"docs": {"command": "docs-mcp", "args": ["--team", "${TEAM:-blue}"]}`),
		Run:  forEachEntry(checkUnsetVariables),
	}}
}

func checkUnexpandedPlaceholders(s *Inventory, e *serverEntry, report check.Report) {
	secretValues := sync.OnceValue(func() map[*document.Value]bool {
		values := map[*document.Value]bool{}
		for _, leak := range secret.FindInDocument(e.value) {
			values[leak.Value] = true
		}
		return values
	})
	for _, field := range e.listExpandableValues() {
		if !e.expandsVariablesInKey(field.key) && reportUnexpandedVariable(e, field, report) {
			continue
		}
		for _, p := range findPlaceholders(field.rawSpan().Text(), e.file.plugin) {
			at := field.rawSpan().Sub(p.start, p.end)
			isEditorVariable := strings.HasPrefix(at.Text(), "${workspace") || strings.HasPrefix(at.Text(), "${input:")
			switch {
			case field.isScript && !isEditorVariable:
			case p.severity == check.Warning && secretValues()[field.value]:
				// A password can contain such characters by chance, and no part of it may be quoted.
			default:
				report(s.newPlaceholderFinding(e, field.key, p, at))
			}
		}
	}
}

// newPlaceholderFinding returns the finding for p, which is under key in e.
func (s *Inventory) newPlaceholderFinding(e *serverEntry, key string, p placeholder, at source.Span) check.Finding {
	finding := check.Finding{Severity: p.severity, At: at, Help: e.selectHelpByKeyExpansion(key, p.formatHelp())}
	consequence := " is not expanded, so " + e.String() + " receives it literally"
	switch ref, isReference := parseVariableReferenceAt(at.Text(), 0); {
	case !isReference:
	case ref.hasDefault && p.replacement != "":
		consequence = " uses its default even in a plugin, so " + e.String() + " never receives the plugin directory"
	case ref.hasDefault:
		consequence = " nests two variables, so " + e.String() + ` receives an extra "}" or the inner one unexpanded`
	case strings.HasPrefix(ref.name, "CLAUDE_PLUGIN") && path.Dir(at.Path()) != s.repo.Root:
		finding.Severity = check.Warning // with --plugin-dir, a plugin needs no manifest
	}
	finding.Message = check.Quote(at.Text()) + consequence
	intended, _ := parseVariableReferenceAt(p.replacement, 0)
	if isWithheldCredentialVar(intended.name, e.transport) && e.expandsVariablesInKey(key) {
		finding.Help = formatExportHelp(intended.name)
	} else if p.isUnambiguous {
		finding.Fix = check.NewReplaceFix("write "+check.Quote(p.replacement), at, p.replacement)
	}
	return finding
}

const helpRemoveInherited = "remove this line: the server inherits the variable"

// reportUnexpandedVariable reports the first variable in field, whose key is not expanded, and returns whether it did.
func reportUnexpandedVariable(e *serverEntry, field expandableValue, report check.Report) bool {
	refs := findVariableReferences(field.rawSpan().Text())
	if field.isExpandedByProgram || len(refs) == 0 {
		return false
	}
	ref := refs[0]
	at, help := field.rawSpan().Sub(ref.start, ref.end), helpMoveToProject
	if field.value.Text == formatVariableReference(ref.name) && e.value.Get("env", ref.name) == field.value {
		help = helpRemoveInherited
	}
	consequence := " is not expanded in a subagent's frontmatter, so " + e.String() + " receives it literally"
	report(newFinding(at, check.Quote(at.Text())+consequence, help))
	return true
}

func checkWithheldCredentialVars(_ *Inventory, e *serverEntry, report check.Report) {
	for _, field := range e.listExpandableValues() {
		for _, ref := range findVariableReferences(field.rawSpan().Text()) {
			if isWithheldCredentialVar(ref.name, e.transport) && e.expandsVariablesInKey(field.key) {
				at := field.rawSpan().Sub(ref.start, ref.end)
				message := "Claude Code withholds " + ref.name + " from servers, so " + e.String() +
					" receives an empty string for " + check.Quote(at.Text())
				report(newFinding(at, message, formatExportHelp(ref.name)))
			}
		}
	}
}

// aliasSuffix is appended to a withheld variable to form the name that ccfg suggests instead.
const aliasSuffix = "_FOR_MCP"

func formatExportHelp(variable string) string {
	return "export the value under another name, and write " +
		check.Quote(formatVariableReference(variable+aliasSuffix))
}

func checkUnsetVariables(s *Inventory, e *serverEntry, report check.Report) {
	if e.file.scope == agentScope {
		return // its headers can use the variables of every settings file
	}
	siblings := map[string]*document.Value{}
	for member := range e.value.Get("env").EffectiveMembers() {
		siblings[member.Key] = member.Value
	}
	for _, field := range e.listExpandableValues() {
		for _, ref := range findVariableReferences(field.rawSpan().Text()) {
			_, _, isSet := s.env.userLayers.LookupEnv(ref.name)
			isReportedElsewhere := isWithheldCredentialVar(ref.name, e.transport) ||
				diagnoseVariableReference(ref, field.rawSpan().Text(), nil).severity != 0
			isExpandedLater := isPluginVariable(ref.name) || !ref.hasDefault && field.isExpandedByProgram
			if !isSet && !isReportedElsewhere && !isExpandedLater {
				s.checkUnsetVariable(e, field, ref, siblings[ref.name], report)
			}
		}
	}
}

// checkUnsetVariable reports ref if it needs a finding. valueInServerEnv is its value in the "env" of e, or nil.
func (s *Inventory) checkUnsetVariable(
	e *serverEntry, field expandableValue, ref variableRef, valueInServerEnv *document.Value, report check.Report,
) {
	at := field.rawSpan().Sub(ref.start, ref.end)
	consequence := ", so " + e.String() + " receives " + check.Quote(at.Text()) + " literally"
	if ref.hasDefault {
		consequence = ", so " + e.String() + " receives the default"
	}
	finding := check.Finding{Severity: check.Info, At: at, Help: "export " + ref.name + " before Claude Code starts"}
	var inProject *document.Value
	if s.isSetInSettings[ref.name] { // avoids loading the settings of every directory
		inProject = s.findServerResolverForFile(e.file).layers.Get("env", ref.name)
	}
	switch {
	case inProject != nil &&
		(field.isExpandedWithProjectEnv(ref) || ref.hasDefault && ref.defaultValue == inProject.Text):
		return
	case inProject != nil:
		finding.Severity = check.Warning
		finding.Message = ref.name + " is set in project settings, which expansion does not read" + consequence
		finding.Notes = []check.Note{{At: inProject.Span, Message: "set here"}}
		if valueInServerEnv == field.value {
			finding.Help = helpRemoveInherited
		}
	case ref.hasDefault:
		return
	case valueInServerEnv != nil && !strings.Contains(valueInServerEnv.Text, "${"+ref.name):
		finding.Message = ref.name + ` is set in the server's own "env", which expansion does not read` + consequence
	case s.launch.Env != nil:
		finding.Message = ref.name + " is not set on this machine" + consequence
	default:
		return
	}
	report(finding)
}
