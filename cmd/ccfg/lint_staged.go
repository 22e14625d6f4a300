package main

import (
	"errors"

	"ccfg/core/check"
	"ccfg/internal/engine/lint"
	"ccfg/internal/engine/staged"
)

// lintStagedChanges runs `lint --staged`, the command of the pre-commit hook. As text, it prints nothing without
// findings.
func (l *linter) lintStagedChanges(args []string) error {
	if len(args) > 0 {
		return errors.New("--staged does not accept PATH, because a change to one file can break another")
	}
	if l.fix || l.diff {
		return errors.New("fixes apply to the working tree; run without --staged, then `git add` the files")
	}
	commit, err := l.gitClient().OpenStagedCommit(l.tree, l.localLaunch.GitRoot)
	if err != nil {
		return err
	}
	defer commit.Close()
	minSeverity := check.Info
	if *l.format == "text" && !l.showAll {
		minSeverity = check.Warning
	}
	findings, err := staged.FindNewFindings(commit, l.newLintOptions(lint.Scope{}), minSeverity)
	unread, readErr := commit.CheckFileReadFailures()
	if readErr != nil {
		return readErr
	}
	l.warnAboutUnreadablePaths(unread)
	if err != nil || minSeverity > check.Info && !lint.HasSeverityAtLeast(findings, minSeverity) {
		return err
	}
	l.classifyStagedFixes(findings)
	err = l.reportFindings(findings, nil)
	if errors.Is(err, errFindings) && *l.format == "text" {
		l.out.PrintLine("Fix the files and `git add` them, or skip this check with `git commit --no-verify`.")
	}
	return err
}
