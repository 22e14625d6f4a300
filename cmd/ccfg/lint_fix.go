package main

import (
	"slices"

	"ccfg/core/check"
	"ccfg/core/secret"
	"ccfg/core/vfs"
	"ccfg/internal/engine/fix"
	"ccfg/internal/engine/lint"
	"ccfg/internal/output/report"
	"ccfg/internal/output/terminal"
)

func (l *linter) newFixer(scope lint.Scope) fix.Fixer {
	return fix.NewFixer(l.newLintOptions(scope), l.showAll)
}

// lintAndClassifyFixes lints the working tree, and classifies each displayed fix as --fix would.
func (l *linter) lintAndClassifyFixes(scope lint.Scope) (*lint.Result, error) {
	result, err := lint.Run(l.newLintOptions(scope))
	if err != nil {
		return result, err
	}
	classify := l.newFixer(scope).ClassifyFixSafety
	if *l.format == "json" { // JSON always includes info findings
		classify = l.newFixer(scope).ClassifyFixSafetyIncludingInfo
	}
	result.Findings, err = classify(result.Repo, result.Findings)
	return result, err
}

// classifyStagedFixes classifies the fixes of staged findings as --fix would in the working tree.
func (l *linter) classifyStagedFixes(findings []check.Finding) {
	visible := report.FilterVisible(findings, l.showAll || *l.format == "json")
	if slices.ContainsFunc(visible, func(finding check.Finding) bool { return finding.Fix != nil }) {
		// An error in the working tree does not affect the commit. --fix would fail too, so no fix is offered.
		result, _ := l.lintAndClassifyFixes(lint.Scope{Root: l.localLaunch.GitRoot})
		fix.CopyFixesToStagedFindings(findings, result.Findings)
	}
}

func (l *linter) computeFixesInMemory(scope lint.Scope) (*fix.Result, error) {
	result, err := l.newFixer(scope).ComputeFixesInMemory(l.unsafeFixes)
	if err != nil {
		return nil, err
	}
	var redactor secret.Redactor
	for _, rejection := range result.Rejected {
		label := report.SanitizeFinding(rejection.Finding, &redactor).Fix.Label
		l.printStatus("ccfg: cannot %s: %s", label, rejection.Reason)
	}
	return result, nil
}

// previewFixes prints the fixes as a diff. Like diff(1), it causes exit status 1 if the diff is not empty.
func (l *linter) previewFixes(scopes []lint.Scope) (err error) {
	patch, count, unsafeCount := "", 0, 0
	for _, scope := range scopes {
		result, err := l.computeFixesInMemory(scope)
		if err != nil {
			return err
		}
		patch, count = patch+result.Plan.Diff(), count+len(result.Fixed)
		unsafeCount += len(result.Unsafe)
	}
	if *l.format == "json" {
		err = l.out.PrintJSON(map[string]any{
			"version": terminal.FormatVersion, "diff": patch, "fixable": count, "unsafe_fixable": unsafeCount,
		})
	} else {
		l.out.PrintDiff(patch)
	}
	l.printStatus("%s fixable with --fix.", check.FormatCount(count, "finding"))
	if unsafeCount > 0 {
		l.printStatus("%s more fixable only with --unsafe-fixes.", check.FormatNumber(unsafeCount))
	}
	if err == nil && count > 0 {
		return errFindings
	}
	return err
}

func (l *linter) applyFixes(scope lint.Scope) error {
	unlock, err := l.lockForWriting(scope.Root)
	if err != nil {
		return err
	}
	defer unlock()
	result, err := l.computeFixesInMemory(scope)
	if err != nil || len(result.Fixed) == 0 {
		return err
	}
	effects, err := l.newFixer(scope).Apply(result)
	if err != nil {
		return err
	}
	var redactor secret.Redactor
	for _, finding := range result.Fixed {
		applied := report.SanitizeFinding(finding, &redactor).Fix
		l.printStatus("fixed %s: %s [%s]", l.out.FormatFileLine(finding.At), applied.Label, finding.Check)
		if applied.IsUnsafe() {
			l.printStatus("  unsafe: %s", applied.UnsafeReason)
		}
	}
	for _, effect := range effects {
		l.printStatus("  as a result, %s", effect.FormatWithBackticks(&redactor))
	}
	l.tree = vfs.NewTree(l.tree.FS())
	for _, change := range result.Plan.Changes() {
		if change.From != change.Path && l.tree.Exists(change.From) {
			l.printStatus("The file system is case-insensitive; to record the rename in git, run: git mv -f %s %s",
				l.out.FormatPath(change.From), l.out.FormatPath(change.Path))
		}
	}
	return nil
}
