package main

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"ccfg/core/check"
	"ccfg/core/git"
	"ccfg/core/parallel"
	"ccfg/internal/engine/diff"
	"ccfg/internal/output/diffview"
)

func newDiffCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "diff REV [REV]",
		Short: "Show how a change affects what Claude loads and may do",
		Long: `Compare the effective configuration of a revision with that of the working tree or of a second revision.
A..B and A...B have the same meaning as in git diff. Changes that widen permissions are listed first.`,
		Example: "  ccfg diff HEAD\n  ccfg diff main...HEAD --format markdown\n  ccfg diff v1.0 v2.0 --exit-code",
		Args:    addUsageToArgErrors(cobra.RangeArgs(1, 2)),
	}
	format := addFormatFlag(command, "markdown")
	exitCode := command.Flags().Bool("exit-code", false, "exit 1 if there are changes")
	command.RunE = func(_ *cobra.Command, args []string) error {
		changes, err := a.diffRevisions(args)
		switch {
		case err != nil:
			return err
		case *format == "json":
			err = diffview.WriteJSON(a.out, changes)
		case *format == "markdown":
			diffview.WriteMarkdown(a.out, changes)
		default:
			diffview.WriteText(a.out, changes)
		}
		if err == nil && *exitCode && len(changes) > 0 {
			return errFindings
		}
		return err
	}
	return command
}

func (a *app) diffRevisions(revisions []string) ([]diff.Change, error) {
	root := a.localLaunch.GitRoot
	if root == "" {
		return nil, errors.New("not a git repository; diff needs one to compare revisions")
	}
	if len(revisions) == 1 && strings.Contains(revisions[0], "..") {
		var err error
		if revisions, err = a.gitClient().ResolveRange(root, revisions[0]); err != nil {
			return nil, err
		}
	}
	var snapshots [2]*git.Snapshot
	var errs [2]error
	load := func(side int) {
		if side == len(revisions) {
			snapshots[side], errs[side] = a.gitClient().OpenWorkingTree(a.tree, root)
		} else {
			snapshots[side], errs[side] = a.gitClient().OpenRevision(a.tree, root, revisions[side])
		}
	}
	parallel.Do(func() { load(0) }, func() { load(1) })
	for _, snapshot := range snapshots {
		if snapshot != nil {
			defer snapshot.Close()
		}
	}
	if err := cmp.Or(errs[:]...); err != nil {
		return nil, err
	}
	before, after := snapshots[0], snapshots[1]
	changes := diff.Compare(before.Repo, after.Repo, a.localLaunch.Dir)
	unreadBefore, errBefore := before.CheckFileReadFailures(after)
	unreadAfter, errAfter := after.CheckFileReadFailures(before)
	if err := errors.Join(errBefore, errAfter); err != nil {
		return nil, err
	}
	a.warnAboutUnreadablePaths(append(unreadBefore, unreadAfter...))
	return changes, nil
}

// warnAboutUnreadablePaths warns about unreadable paths that do not fail the command.
func (a *app) warnAboutUnreadablePaths(paths []string) {
	if paths = slices.Compact(slices.Sorted(slices.Values(paths))); len(paths) > 0 {
		a.printStatus("ccfg: skipped %s that cannot be read in this clone, such as %s",
			check.FormatCount(len(paths), "path"), check.Quote(paths[0]))
	}
}
