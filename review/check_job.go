package review

import (
	"slices"
	"strings"

	"ccfg/core/check"
	"ccfg/core/claude"
	"ccfg/core/syntax/shell"
)

func newCIJobChecks() []check.Check[*Inventory] {
	const run = `claude -p "Review HEAD"`
	const install = "npm install -g " + allowScriptsFlag + " " + npmPackage
	return []check.Check[*Inventory]{{
		ID:       "untrusted-checkout",
		Severity: check.Warning,
		Summary:  "A workflow starts Claude Code in a pull request's checkout without `--bare`",
		Doc: "`claude -p` shows no trust dialog: it runs the checkout's hooks and MCP servers with access to your " +
			"API key, and follows its instructions. `--bare` disables those, including CLAUDE.md, so put the review " +
			"criteria in the prompt. The checkout's permission rules apply until you add `--setting-sources user`.",
		Bad:  newWorkflowExample("pull_request", run),
		Good: newWorkflowExample("pull_request", run+" --bare --setting-sources user"),
		Run:  forEachInvocation(reportUntrustedCheckout),
	}, {
		ID:       "missing-print-flag",
		Severity: check.Info,
		Summary:  "A workflow runs `claude` without `-p`",
		Doc: "Claude Code prints one answer and exits when it has no terminal, so the step works on a hosted runner. " +
			"In a terminal, the same command opens a session and waits for input.",
		Bad:  newWorkflowExample("push", `claude "Review HEAD"`),
		Good: newWorkflowExample("push", run),
		Run:  forEachInvocation(reportMissingPrintFlag),
	}, {
		ID:       "unpinned-claude",
		Severity: check.Info,
		Summary:  "A workflow installs Claude Code without an exact version",
		Doc: "Flags, output and the schemas that Claude Code accepts change between releases, so the job can " +
			"break with no change in the repository.",
		Bad:  newWorkflowExample("push", install, run),
		Good: newWorkflowExample("push", install+"@"+claude.Release, run),
		Run:  reportUnpinnedInstalls,
	}, {
		ID:       "skipped-install-script",
		Severity: check.Info,
		Summary:  "A workflow installs Claude Code with `npm install -g` and no `--allow-scripts`",
		Doc: "The package's postinstall script replaces a placeholder with the executable. npm 12 skips that script " +
			"unless it is allowed, and still exits 0, so the job breaks when the runner's npm is upgraded.",
		Bad:  newWorkflowExample("push", "npm install -g "+npmPackage+"@"+claude.Release, run),
		Good: newWorkflowExample("push", install+"@"+claude.Release, run),
		Run:  reportSkippedInstallScripts,
	}, {
		ID:       "unreadable-review",
		Severity: check.Warning,
		Summary:  "A workflow or script that runs Claude Code, or a review schema, cannot be read",
		Doc: "GitHub does not run a workflow that is not valid YAML. ccfg checks nothing in such a file, in a shell " +
			"script that it cannot parse, in a schema that it cannot open, or in a schema `pattern` over 16 KiB.",
		Bad:  newWorkflowExample("push", `claude -p "Review: HEAD"`),
		Good: newWorkflowExample("push", run),
		Run:  reportUncheckedPipelineFiles,
	}}
}

func reportUncheckedPipelineFiles(s *Inventory, report check.Report) {
	for _, finding := range s.unchecked {
		report(finding)
	}
	for _, embedded := range s.schemas {
		for _, finding := range embedded.Unchecked {
			embedded.embedding.wrapReportWithFileSpans(report)(finding)
		}
	}
}

func reportUntrustedCheckout(c *claudeInvocation, report check.Report) {
	if c.step.pullRequestCheckout.IsZero() || c.ignoresProjectConfig() || c.mayHaveFlagsFromShellExpansion() ||
		c.isAfterDirectoryChange() {
		return
	}
	report(check.Finding{
		At: c.step.mapRangeToSourceSpan(c.program.Range),
		Message: "without --bare, Claude Code runs the pull request's own hooks and MCP servers " +
			"and follows its instructions",
		Help:  "add --bare --setting-sources user, and put the review criteria in the prompt",
		Notes: []check.Note{{At: c.step.pullRequestCheckout, Message: "the pull request is checked out here"}},
	})
}

func (c *claudeInvocation) ignoresProjectConfig() bool {
	const bareVariable = "CLAUDE_CODE_SIMPLE"
	sources, limited := c.lookupFlagValue("--setting-sources")
	return c.hasAnyFlag("--bare", "--safe-mode") || c.step.lookupDeclaredEnv(bareVariable) != nil ||
		len(c.step.listAssignedValues(bareVariable)) > 0 ||
		limited && !strings.Contains(sources.Value, "project") && !strings.Contains(sources.Value, "local")
}

func reportMissingPrintFlag(c *claudeInvocation, report check.Report) {
	if c.step.isInWorkflow() && !c.hasAnyFlag("-p", "--print", "-cp") && !c.mayHaveFlagsFromShellExpansion() {
		report(check.Finding{
			At:      c.step.mapRangeToSourceSpan(c.program.Range),
			Message: "without -p, Claude Code prints and exits only if the step has no terminal",
			Help:    "add -p",
		})
	}
}

func reportUnpinnedInstalls(s *Inventory, report check.Report) {
	for _, p := range s.pipelines {
		for _, current := range p.steps {
			for i := range current.Commands {
				if word, help := findUnpinnedInstallArgAndHelp(current.Commands[i:]); help != "" &&
					current.isInWorkflow() {
					current.embedding.wrapReportWithFileSpans(report)(check.Finding{
						At: current.mapRangeToSourceSpan(word.Range),
						Message: check.Quote(word.Value) +
							" has no exact version, so each run may install a different Claude Code",
						Help: help,
					})
				}
			}
		}
	}
}

// findUnpinnedInstallArgAndHelp returns the word with which commands[0] installs an unpinned release, and the help
// text.
func findUnpinnedInstallArgAndHelp(commands []*shell.Command) (shell.Word, string) {
	command := commands[0]
	isPinned := func(argument shell.Word) bool { return isExactVersion(argument.Value) }
	for _, word := range omitAllowScriptsValue(command.Words) {
		version, isPackage := parseClaudePackageVersion(word.Value)
		if isPackage && !isExactVersion(version) &&
			(isInstallCommand(command) || slices.Contains(wrapperCommands, command.Name())) {
			return word, "write " + npmPackage + "@" + claude.Release + ", or another release"
		}
		if strings.HasSuffix(word.Value, "claude.ai/install.sh") && command.Context.Has(shell.PipesOut) &&
			len(commands) > 1 && !slices.ContainsFunc(commands[1].Words, isPinned) {
			return word, "pipe it to `bash -s " + claude.Release + "`, or another release"
		}
	}
	return shell.Word{}, ""
}

// isExactVersion reports whether version is a single release, or a variable that may contain one.
func isExactVersion(version string) bool {
	return strings.Contains(version, "$") ||
		strings.Count(version, ".") == 2 && strings.Trim(version, "0123456789.v") == ""
}
