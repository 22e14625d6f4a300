package review

import (
	"path"
	"strings"

	"ccfg/core/check"
	"ccfg/core/syntax/shell"
)

// newWorkflowExample returns a workflow with one step for each of commands, and the schema file if one uses it.
func newWorkflowExample(event string, commands ...string) check.Example {
	text := "on: " + event + "\njobs:\n  review:\n    runs-on: ubuntu-latest\n    steps:\n" +
		"      - uses: actions/checkout@v5\n      - run: " + strings.Join(commands, "\n      - run: ") + "\n"
	example := check.NewExample(".github/workflows/review.yml", text)
	if strings.Contains(text, "--json-schema") {
		return example.WithFiles(SchemaPath, `{"type": "object", "properties": {"findings": {"type": "array"}}}`+"\n")
	}
	return example
}

func newClaudeInvocationChecks() []check.Check[*Inventory] {
	const (
		start     = `claude -p "Review HEAD" --output-format json --json-schema `
		validCall = start + `"$(cat ` + SchemaPath + `)"`
	)
	return []check.Check[*Inventory]{{
		ID:       "schema-path",
		Severity: check.Error,
		Summary:  "`--json-schema` is given a path instead of JSON text",
		Doc:      "The flag accepts only JSON text. With a path or `@path`, Claude Code exits 1 before any model call.",
		Fix:      "Writes `\"$(cat PATH)\"`.",
		Bad:      newWorkflowExample("push", start+SchemaPath),
		Good:     newWorkflowExample("push", validCall),
		Run:      forEachInvocation(reportSchemaPassedAsPath),
	}, {
		ID:       "unquoted-schema",
		Severity: check.Error,
		Summary:  "The shell splits a schema into words",
		Doc: "Without double quotes around `$(cat PATH)`, `--json-schema` gets the text up to the first space, " +
			"and Claude Code exits 1.",
		Fix:  "Adds the quotes.",
		Bad:  newWorkflowExample("push", start+`$(cat `+SchemaPath+`)`),
		Good: newWorkflowExample("push", validCall),
		Run:  forEachInvocation(reportUnquotedSchema),
	}, {
		ID:       "missing-schema",
		Severity: check.Error,
		Summary:  "The schema file that a command reads does not exist",
		Doc: "`\"$(cat PATH)\"` of a missing file is an empty argument, which Claude Code ignores: it answers in " +
			"plain text and exits 0. This is a warning in scripts, and for paths outside `.claude` and `.github`, " +
			"which a build may create.",
		Bad:  newWorkflowExample("push", start+`"$(cat .claude/schema.json)"`),
		Good: newWorkflowExample("push", validCall),
		Run:  forEachInvocation(reportMissingSchema),
	}, {
		ID:       "misread-result",
		Severity: check.Error,
		Summary:  "A jq filter reads the answer from the wrong path",
		Doc: "With `--output-format json` the answer is at `.structured_output`; `--verbose` makes the output an " +
			"array whose last item contains it. A top-level `.findings` is null, so `.findings | length` and " +
			"`.findings[]?` pass every blocker. ccfg traces the output through pipes, variables, files and later " +
			"steps. `ccfg review gate` reads every format.",
		Fix: "Inserts `.structured_output` before the field.",
		Bad: newWorkflowExample("push", validCall+" > result.json", "jq -e '.findings | length == 0' result.json"),
		Good: newWorkflowExample("push", validCall+" > result.json",
			"jq -e '.structured_output.findings | length == 0' result.json"),
		Run: reportWrongJQResultPaths,
	}, {
		ID:       "swallowed-prompt",
		Severity: check.Error,
		Summary:  "A list flag consumes the prompt",
		Doc: "`--allowedTools`, `--tools`, `--add-dir` and similar flags consume every word up to the next flag. " +
			"With no other prompt and nothing on standard input, Claude Code exits 1.",
		Bad:  newWorkflowExample("push", `claude -p --allowedTools Read "Review HEAD"`),
		Good: newWorkflowExample("push", `claude -p "Review HEAD" --allowedTools Read`),
		Run:  forEachInvocation(reportPromptConsumedByFlag),
	}, {
		ID:       "stream-without-verbose",
		Severity: check.Warning,
		Summary:  "`--output-format stream-json` lacks `--verbose`",
		Doc:      "Claude Code exits 1 unless the flag or a settings file enables verbose output.",
		Bad:      newWorkflowExample("push", `claude -p "Review HEAD" --output-format stream-json`),
		Good:     newWorkflowExample("push", `claude -p "Review HEAD" --output-format stream-json --verbose`),
		Run:      forEachInvocation(reportStreamJSONWithoutVerbose),
	}}
}

// forEachInvocation calls checkInvocation for every invocation, and maps its findings from the step's text to the file.
func forEachInvocation(checkInvocation func(*claudeInvocation, check.Report)) func(*Inventory, check.Report) {
	return func(s *Inventory, report check.Report) {
		for _, p := range s.pipelines {
			for _, c := range p.invocations {
				checkInvocation(c, c.step.embedding.wrapReportWithFileSpans(report))
			}
		}
	}
}

func reportSchemaPassedAsPath(c *claudeInvocation, report check.Report) {
	if !c.schema.isPath {
		return
	}
	at := c.step.mapRangeToSourceSpan(c.schema.word.Range)
	rawText := strings.TrimSuffix(at.Text(), "\r")
	at = at.Sub(0, len(rawText))
	if strings.HasPrefix(c.schema.word.Value, "@") {
		rawText = strings.Replace(rawText, "@", "", 1)
	}
	replacement := `"$(cat ` + rawText + `)"`
	displayPath := c.schema.rawPath
	if strings.Contains(displayPath, "${_") { // a masked GitHub expression
		displayPath = strings.Trim(rawText, `"'`)
	}
	cause := "--json-schema takes JSON text, not the path " + check.Quote(displayPath)
	finding := check.NewProblem(at, cause, "write "+replacement).ToFinding("Claude Code exits with an error")
	if !c.schema.isMissing && strings.HasPrefix(c.schema.word.Value, "@") == c.schema.hasAtPrefix {
		finding.Fix = check.NewReplaceFix("pass the file's content", at, replacement)
	}
	report(finding)
}

func reportUnquotedSchema(c *claudeInvocation, report check.Report) {
	parts, schema := c.schema.word.Parts, c.schema.Schema
	if len(parts) != 1 || parts[0].Quoting != shell.Unquoted || c.schema.word.Literal || c.schema.isPath ||
		schema == nil || schema.Root == nil {
		return
	}
	at := c.step.mapRangeToSourceSpan(c.schema.word.Range)
	if !c.schema.isReformatted && strings.ContainsAny(schema.Root.Span.Text(), " \t\n") {
		report(check.Finding{
			At: at,
			Message: "the shell splits " + check.Quote(at.Text()) +
				" at whitespace, so Claude Code receives a truncated schema and exits",
			Help: "put it in double quotes",
			Fix:  check.NewReplaceFix("quote the schema", at, `"`+at.Text()+`"`),
		})
	}
}

func reportMissingSchema(c *claudeInvocation, report check.Report) {
	if !c.schema.isMissing || c.schema.isPath || c.pipeline.possiblyCreatedFiles()[path.Base(c.schema.rawPath)] {
		return
	}
	finding := check.Finding{
		Severity: check.Warning,
		At:       c.step.mapRangeToSourceSpan(c.schema.word.Range).NarrowTo(c.schema.rawPath),
		Message: check.Quote(c.schema.rawPath) +
			" is not in the repository, so the schema is empty: Claude Code answers in plain text and exits 0",
		Help: "correct the path, or commit the file",
	}
	name := "/" + path.Clean(c.schema.rawPath)
	if c.step.isInWorkflow() && (strings.Contains(name, "/.claude/") || strings.Contains(name, "/.github/")) {
		finding.Severity = check.Error
	}
	report(finding)
}

func reportPromptConsumedByFlag(c *claudeInvocation, report check.Report) {
	if flag, prompt := c.findPromptConsumedByFlag(); flag != "" && c.step.isInWorkflow() {
		cause := flag + " consumes " + check.Quote(prompt.Value) + " as another value"
		problem := check.NewProblem(c.step.mapRangeToSourceSpan(prompt.Range), cause,
			"move the prompt directly after -p")
		report(problem.ToFinding("Claude Code has no prompt and exits"))
	}
}

func reportStreamJSONWithoutVerbose(c *claudeInvocation, report check.Report) {
	format, _ := c.lookupFlagValue("--output-format")
	if format.Value == "stream-json" && !c.hasAnyFlag("--verbose", "--settings") &&
		!c.mayHaveFlagsFromShellExpansion() {
		report(check.Finding{
			At:      c.step.mapRangeToSourceSpan(format.Range),
			Message: `"stream-json" requires --verbose, so Claude Code exits with an error`,
			Help:    "add --verbose",
		})
	}
}
