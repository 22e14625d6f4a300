package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"ccfg/core/check"
	"ccfg/core/sanitize"
	"ccfg/core/secret"
	"ccfg/core/source"
	"ccfg/core/vfs"
	"ccfg/internal/output/terminal"
	"ccfg/review"
	"ccfg/review/jsonschema"
	"ccfg/review/result"
)

func newReviewCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "review",
		Short: "Evaluate the result of a CI review, or post it as comments",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return errors.New("missing subcommand; use `ccfg review gate` or `ccfg review post`")
		},
	}
	command.AddCommand(newReviewGateCommand(a), newReviewPostCommand(a))
	return command
}

func newReviewGateCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "gate RESULT",
		Short: "Pass or fail a change based on its review findings",
		Long: `Read the json or stream-json output of "claude -p --json-schema" from the file RESULT.
If RESULT is -, read standard input.

Exit status: 0 passed, 1 a finding is at least as severe as --fail-on, 2 not reviewed.`,
		Example: "  ccfg review gate result.json\n  claude -p ... | ccfg review gate - --fail-on warning",
		Args:    requireOneResultFileArg,
	}
	format, schemaPath := addFormatFlag(command), addSchemaFlag(command)
	failOn := addChoiceFlag(command, "fail-on", "blocker", "minimum severity that fails", "blocker", "warning", "nit")
	quiet := command.Flags().BoolP("quiet", "q", false, "print the counts without the findings")
	command.RunE = func(_ *cobra.Command, args []string) error {
		findings, err := a.readReviewFindings(args[0], *schemaPath)
		threshold, _ := result.ParseSeverity(*failOn)
		gate := newGateResult(findings, threshold, err)
		switch {
		case *format == "json":
			err = errors.Join(err, a.out.PrintJSON(gate))
		case err == nil:
			gate.printText(a.out, *quiet)
		}
		if err == nil && gate.Verdict == "failed" {
			return errFindings
		}
		return err
	}
	return command
}

func requireOneResultFileArg(command *cobra.Command, args []string) error {
	if len(args) != 1 {
		return fmt.Errorf("expected one RESULT file, or - for standard input; see `%s --help`", command.CommandPath())
	}
	return nil
}

func addSchemaFlag(command *cobra.Command) *string {
	return command.Flags().String("schema", "",
		"validate the findings against `FILE` (default "+review.SchemaPath+", if it exists)")
}

const notReviewedPrefix = "not reviewed: "

// readReviewFindings returns the findings in resultPath. It fails if the review did not complete.
func (a *app) readReviewFindings(resultPath, schemaPath string) ([]result.Finding, error) {
	output, err := a.readFileOrStdin(resultPath)
	if err != nil {
		return nil, fmt.Errorf(notReviewedPrefix+"%w", err)
	}
	schema, err := a.readSchema(schemaPath)
	if err != nil {
		return nil, err
	}
	findings, err := result.ParseFindings(output, schema)
	if err != nil {
		return nil, fmt.Errorf(notReviewedPrefix+"%w", err)
	}
	return findings, nil
}

// readSchema parses schemaPath or, if schemaPath is "", the nearest default schema. Without one it returns nil.
func (a *app) readSchema(schemaPath string) (*jsonschema.Schema, error) {
	for _, dir := range slices.Backward(vfs.ListPathsBetween(a.localLaunch.Root(), a.localLaunch.Dir)) {
		if defaultPath := path.Join(dir, review.SchemaPath); schemaPath == "" && a.tree.Exists(defaultPath) {
			schemaPath = defaultPath
		}
	}
	if schemaPath == "" {
		return nil, nil
	}
	file, err := a.readFile(schemaPath)
	if err != nil {
		return nil, err
	}
	schema := jsonschema.Parse(file.FullSpan())
	if len(schema.Rejections) > 0 {
		first := schema.Rejections[0]
		return nil, fmt.Errorf("%s: %s", a.out.FormatFileLineColumn(first.At),
			sanitize.RedactAndEscapeLine(first.Message))
	}
	return schema, nil
}

func (a *app) readFileOrStdin(name string) (*source.File, error) {
	if name != "-" && name != "/dev/stdin" {
		return a.readFile(name)
	}
	data, err := io.ReadAll(io.LimitReader(a.stdin, vfs.MaxSize+1))
	if len(data) > vfs.MaxSize {
		return nil, fmt.Errorf("standard input %w", vfs.ErrTooLarge)
	}
	return source.NewFile(name, data), err
}

func (a *app) readFile(name string) (*source.File, error) {
	name = a.resolvePathArgument(name)
	file, err := a.tree.Read(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("%s does not exist", a.out.FormatPath(name))
	case err != nil:
		return nil, fmt.Errorf("%s %w", a.out.FormatPath(name), err)
	}
	return file, nil
}

// gateResult is the result of `review gate`. Only a completed review has Counts and Findings.
type gateResult struct {
	Version  int              `json:"version"`
	Verdict  string           `json:"verdict"`
	Reason   string           `json:"reason,omitempty"`
	FailOn   result.Severity  `json:"fail_on"`
	Counts   map[string]int   `json:"counts,omitzero"`
	Findings []result.Finding `json:"findings,omitzero"`
}

func newGateResult(findings []result.Finding, failOn result.Severity, reviewErr error) gateResult {
	gate := gateResult{Version: terminal.FormatVersion, Verdict: "passed", FailOn: failOn, Findings: findings}
	if reviewErr != nil {
		gate.Verdict = "not-reviewed"
		gate.Reason = strings.TrimPrefix(secret.Redact(reviewErr.Error()), notReviewedPrefix)
		return gate
	}
	if !result.PassesGate(findings, failOn) {
		gate.Verdict = "failed"
	}
	gate.Counts = map[string]int{}
	for severity := result.Nit; severity <= result.Blocker; severity++ {
		gate.Counts[severity.String()] = result.CountBySeverity(findings, severity)
	}
	return gate
}

func (gate gateResult) printText(out *terminal.Printer, quiet bool) {
	styles := []terminal.Style{
		result.Nit: terminal.Faint, result.Warning: terminal.Yellow, result.Blocker: terminal.Red,
	}
	if !quiet {
		for _, finding := range gate.Findings {
			severity := styles[finding.Severity].Apply(finding.Severity.String())
			out.PrintLine("%s %s: %s", severity, finding.Location(), strings.Join(strings.Fields(finding.Message), " "))
		}
	}
	style := terminal.Green
	if gate.Verdict == "failed" {
		style = terminal.Red
	}
	count := func(severity string) string { return check.FormatCount(gate.Counts[severity], severity) }
	out.PrintLine("%s: %s, %s, %s", style.Apply(gate.Verdict), count("blocker"), count("warning"), count("nit"))
}
