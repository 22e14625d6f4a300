package main

import (
	"cmp"
	"errors"
	"path"

	"github.com/spf13/cobra"

	"ccfg/core/check"
	"ccfg/core/sliceutil"
	"ccfg/internal/engine/changeset"
	"ccfg/internal/engine/lint"
	"ccfg/internal/output/report"
	"ccfg/internal/output/terminal"
)

// linter runs `ccfg lint` and stores its flags.
type linter struct {
	*app
	format, failOn                                                           *string
	showAll, user, staged, fix, unsafeFixes, diff, writeBaseline, noBaseline bool
}

func newLintCommand(a *app) *cobra.Command {
	l := &linter{app: a}
	command := &cobra.Command{
		Use:   "lint [PATH...]",
		Short: "Find configuration that Claude Code ignores, misreads or leaks",
		Long: `Check the Claude Code configuration in each PATH or, by default, in the whole repository, including
nested and untracked files. Only the repository is read, so every machine gets the same findings.`,
		Example: `  ccfg lint
  ccfg lint .claude/skills/deploy/SKILL.md
  ccfg lint --staged           report what the next commit introduces
  ccfg lint --diff             preview the safe fixes
  ccfg lint --write-baseline   accept the current findings; report only new ones`,
		RunE: func(_ *cobra.Command, args []string) error { return l.run(args) },
	}
	l.format = addFormatFlag(command, "sarif", "github")
	l.failOn = addChoiceFlag(command, "fail-on", "error", "minimum severity that causes exit status 1",
		"error", "warning", "info")
	flags := command.Flags()
	flags.BoolVar(&l.showAll, "all", false, "include info findings, and do not collapse repeated findings")
	flags.BoolVar(&l.user, "user", false, "also check the user configuration in ~/.claude")
	flags.BoolVar(&l.staged, "staged", false, "check the git index, and report only what the commit introduces")
	flags.BoolVar(&l.fix, "fix", false, "apply the safe fixes")
	flags.BoolVar(&l.unsafeFixes, "unsafe-fixes", false, "with --fix or --diff, include the unsafe fixes")
	flags.BoolVar(&l.diff, "diff", false, "print the changes of --fix as a diff, without applying them")
	flags.BoolVar(&l.writeBaseline, "write-baseline", false, "record the errors and warnings in "+lint.BaselineName)
	flags.BoolVar(&l.noBaseline, "no-baseline", false, "include the findings recorded in the baseline")
	command.MarkFlagsMutuallyExclusive("write-baseline", "fix")
	command.MarkFlagsMutuallyExclusive("write-baseline", "diff")
	command.MarkFlagsMutuallyExclusive("staged", "user")
	command.MarkFlagsMutuallyExclusive("staged", "write-baseline")
	return command
}

func (l *linter) run(args []string) error {
	go lint.Checks() // uses a second CPU while the files are being listed
	l.showAll = l.showAll || *l.failOn == "info"
	if l.unsafeFixes && !l.fix && !l.diff {
		return errors.New("--unsafe-fixes requires --fix or --diff")
	}
	if l.writeBaseline {
		return l.recordBaseline(args)
	}
	if l.staged {
		return l.lintStagedChanges(args)
	}
	scopes, err := lint.GroupPathsByRepository(l.localLaunch, sliceutil.Map(args, l.resolvePathArgument))
	if err != nil {
		return err
	}
	if l.diff {
		return l.previewFixes(scopes)
	}
	var results []*lint.Result
	var findings []check.Finding
	acceptedCount := 0
	for _, scope := range scopes {
		if l.fix {
			if err := l.applyFixes(scope); err != nil {
				return err
			}
		}
		result, err := l.lintAndClassifyFixes(scope)
		if err != nil {
			return err
		}
		results, findings = append(results, result), append(findings, result.Findings...)
		acceptedCount += len(result.AllFindings) - len(result.Findings)
	}
	err = l.reportFindings(findings, lint.CollectNotices(l.out.FormatPath, results...))
	if acceptedCount > 0 && *l.format == "text" {
		l.out.PrintLine("--no-baseline shows %s recorded in %s.",
			check.FormatCount(acceptedCount, "finding"), lint.BaselineName)
	}
	return err
}

func (l *linter) newLintOptions(scope lint.Scope) lint.Options {
	options := lint.Options{Root: scope.Root, ExplicitPaths: scope.ExplicitPaths, Git: l.gitClient(), Tree: l.tree}
	options.NoBaseline = l.noBaseline
	if l.user {
		options.User = l.host
	}
	return options
}

func (l *linter) reportFindings(findings []check.Finding, notices []lint.Notice) (err error) {
	switch *l.format {
	case "json":
		err = report.WriteJSON(l.out, findings, notices...)
	case "sarif":
		err = report.WriteSARIF(l.out, findings, l.localLaunch.Root(), readBuildVersion(), l.showAll, notices...)
	case "github":
		report.WriteGitHubAnnotations(l.out, findings, l.localLaunch.Root(), l.showAll, notices...)
	default:
		report.WriteText(l.out, findings, l.showAll, notices...)
	}
	if threshold, _ := check.ParseSeverity(*l.failOn); lint.HasSeverityAtLeast(findings, threshold) {
		return cmp.Or(err, errFindings)
	}
	return err
}

func (l *linter) recordBaseline(args []string) error {
	if len(args) > 0 {
		return errors.New("--write-baseline records the whole repository and does not accept PATH")
	}
	root := l.localLaunch.Root()
	unlock, err := l.lockForWriting(root)
	if err != nil {
		return err
	}
	defer unlock()
	recording, result, err := lint.RecordBaseline(l.newLintOptions(lint.Scope{Root: root}))
	if err != nil {
		return err
	}
	for _, notice := range lint.CollectNotices(l.out.FormatPath, result) {
		l.printStatus("%s", notice.Message)
	}
	plan, name := changeset.NewPlan(l.tree, root), path.Join(root, lint.BaselineName)
	if err := cmp.Or(plan.SetContent(name, []byte(recording.Text)), plan.Apply()); err != nil {
		return err
	}
	if *l.format == "json" {
		err = l.out.PrintJSON(map[string]any{
			"version": terminal.FormatVersion, "baseline": l.out.FormatPath(name),
			"recorded": recording.EntryCount, "rejected": len(recording.Rejected),
		})
	} else {
		l.out.PrintLine("Recorded %s in %s. Commit it; from now on only new findings are reported.",
			check.FormatCount(recording.EntryCount, "finding"), l.out.FormatPath(name))
	}
	for _, finding := range recording.Rejected {
		l.printStatus("%s: not recorded: this secret is not in HEAD at this path; remove it, or if the file has "+
			"moved, commit the move and try again [%s]", l.out.FormatFileLineColumn(finding.At), finding.Check)
		err = cmp.Or(err, errFindings)
	}
	return err
}
