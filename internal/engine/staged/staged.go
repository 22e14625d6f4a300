// Package staged reports the findings that a commit introduces: those that the index has and no parent had.
// It compares whole repositories, not changed files, because deleting one file can break another.
package staged

import (
	"fmt"
	"slices"
	"strings"

	"ccfg/core/check"
	"ccfg/core/git"
	"ccfg/core/sliceutil"
	"ccfg/core/source"
	"ccfg/core/vfs"
	"ccfg/internal/engine/lint"
)

// FindNewFindings returns the findings that are new in commit and that its own baseline does not accept.
// It returns none, often without linting a parent, unless one of them has minSeverity or higher.
func FindNewFindings(commit *git.Commit, options lint.Options, minSeverity check.Severity) ([]check.Finding, error) {
	options.Root, options.Snapshot = commit.Root, commit.Repo
	result, err := lint.Run(options)
	parents, gitErr := commit.Parents()
	if gitErr != nil {
		return nil, gitErr
	} else if err != nil { // about the staged .ccfg.yaml or baseline; the working tree may differ
		return nil, fmt.Errorf("%w\nThe error is in the staged file: fix it and run `git add`, "+
			"or skip this check with `git commit --no-verify`", err)
	}
	isCommitted := func(f check.Finding) bool { return isInCommit(commit.Repo, f.At.Path()) && !isEncrypted(f.At.File) }
	unaccepted := sliceutil.Filter(result.Findings, isCommitted)
	severe := sliceutil.Filter(unaccepted, func(f check.Finding) bool { return f.Severity >= minSeverity })
	if len(severe) == 0 || slices.ContainsFunc(parents, (*git.Parent).IsUnchangedForFilesRead) {
		return nil, nil
	}
	h := commitHistory{repo: commit.Repo, findings: sliceutil.Filter(result.AllFindings, isCommitted)}
	for _, parent := range parents {
		if err := h.addParent(parent); err != nil {
			return nil, err
		}
	}
	// Most commits introduce nothing severe, and proving that needs only a few checks on the parents.
	if introduced := h.filterNewOrWorsenedFindings(severe); len(introduced) == 0 || len(severe) == len(unaccepted) {
		return introduced, nil
	}
	return h.filterNewOrWorsenedFindings(unaccepted), nil
}

// isEncrypted reports whether file is git-crypt ciphertext, which is not what Claude Code reads.
func isEncrypted(file *source.File) bool {
	return file != nil && strings.HasPrefix(file.Text, "\x00GITCRYPT\x00")
}

// isInCommit is false for an untracked or ignored file, unless it is outside repo and a tracked symlink leads to it.
func isInCommit(repo *vfs.Repo, name string) bool {
	isTrackedSymlink := func(ancestor string) bool { return repo.IsSymlink(ancestor) && repo.Git.IsTracked(ancestor) }
	if name == "" || !repo.Exists(name) || repo.Git.IsTracked(name) {
		return true
	}
	isExternal := !vfs.IsWithin(repo.Root, repo.Resolve(name))
	return isExternal && slices.ContainsFunc(vfs.ListPathsBetween(repo.Root, name), isTrackedSymlink)
}
