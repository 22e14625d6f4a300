package lint

import (
	"slices"
	"sort"
	"strings"

	"ccfg/core/check"
	"ccfg/core/parallel"
	"ccfg/core/secret"
	"ccfg/core/source"
	"ccfg/core/vfs"
)

// gitHistory reads from git what an entry does not store: the value of a secret, and the extent that version 1 lacks.
// It starts git only for such entries, and caches the answers, so it is valid for one run.
type gitHistory struct {
	Options
	redactor secret.Redactor

	outputs parallel.Memo[string, *source.File]
	secrets parallel.Memo[*source.File, map[string]bool]
	extents map[entryKey]check.Extent
}

func (h *gitHistory) hasRepository() bool { return h.Git.Open(h.Tree, h.Root).IsRepository() }

// runGit returns the output of git as a file with the given name, or nil if git fails.
func (h *gitHistory) runGit(outputFileName string, args ...string) *source.File {
	return h.outputs.Get(strings.Join(args, "\x00"), func() *source.File {
		if !h.hasRepository() {
			return nil
		}
		output, err := h.Git.Run(h.Root, args...)
		if err != nil {
			return nil
		}
		return source.NewFile(outputFileName, []byte(output))
	})
}

// readLastLineOfGitOutput returns the last line that git prints, or "" if it fails.
func (h *gitHistory) readLastLineOfGitOutput(args ...string) string {
	output := h.runGit("", args...)
	if output == nil {
		return ""
	}
	return output.Text[strings.LastIndexByte(output.Text, '\n')+1:]
}

// resolvePath returns the path under which git stores the content of the file name.
func (h *gitHistory) resolvePath(name string) string {
	return vfs.Rel(h.Root, h.Tree.Resolve(name))
}

// readFile returns the file name as it is in commit, or nil.
func (h *gitHistory) readFile(commit, name string) *source.File {
	if commit == "" {
		return nil
	}
	return h.runGit(name, "cat-file", "blob", commit+":"+h.resolvePath(name))
}

// findLastCommitChangingFile returns the last commit that changed the file name, or "".
func (h *gitHistory) findLastCommitChangingFile(name string) string {
	return h.readLastLineOfGitOutput("rev-list", "-1", "HEAD", "--", ":(literal)"+h.resolvePath(name))
}

// findCommitWithSecret returns "" unless HEAD has the secret at secretSpan. It returns the file's last change rather
// than HEAD, so that recording again leaves the entry as it is.
func (h *gitHistory) findCommitWithSecret(secretSpan source.Span) string {
	if commit := h.findLastCommitChangingFile(secretSpan.Path()); h.fileContainsSecret(h.readFile(commit,
		secretSpan.Path()), secretSpan) {
		return commit
	}
	return ""
}

// verifySecretExistedInCommit reports whether the file of secretSpan had the same secret in commit.
// A squash merge or a rebase discards commit: then the commit that added the entry replaces it.
// In an incomplete clone that may be only the oldest commit available, and the answer is not verified.
func (h *gitHistory) verifySecretExistedInCommit(commit string, secretSpan source.Span) (found, verified bool) {
	if file := h.readFile(commit, secretSpan.Path()); file != nil {
		return h.fileContainsSecret(file, secretSpan), true
	}
	added := h.readLastLineOfGitOutput("log", "--first-parent", "--no-textconv", "--no-show-signature", "--no-patch",
		"--format=%H", "-S"+commit, "HEAD", "--", BaselineName)
	if file := h.readFile(added, secretSpan.Path()); file != nil {
		return h.fileContainsSecret(file, secretSpan),
			h.readLastLineOfGitOutput("rev-parse", "--is-shallow-repository") == "false"
	}
	return h.fileContainsSecret(h.readFile("HEAD", secretSpan.Path()), secretSpan), false
}

// fileContainsSecret reports whether committedFile, which may be nil, has the secret at secretSpan.
// It compares whole values, because a replacement can be a substring of the old text.
func (h *gitHistory) fileContainsSecret(committedFile *source.File, secretSpan source.Span) bool {
	if committedFile == nil {
		return false
	}
	values := h.secrets.Get(committedFile, func() map[string]bool {
		values := map[string]bool{}
		for _, value := range h.redactor.SecretSpans(committedFile) {
			values[value.Text()] = true
		}
		return values
	})
	all := h.redactor.SecretSpans(secretSpan.File)
	first := sort.Search(len(all), func(i int) bool { return all[i].End > secretSpan.Start })
	limit := findClosingQuoteOrLineEnd(secretSpan) // one finding covers all the secrets in a string
	end := sort.Search(len(all), func(i int) bool { return all[i].Start >= limit })
	isRedacted := first < end && all[first].Start < secretSpan.End
	if !isRedacted && !strings.Contains(committedFile.Text, secretSpan.Text()) {
		return false
	}
	return !slices.ContainsFunc(all[first:end], func(value source.Span) bool { return !values[value.Text()] })
}

// findClosingQuoteOrLineEnd returns the offset of the first unescaped double quote or line break after span.
func findClosingQuoteOrLineEnd(span source.Span) int {
	text, end := span.File.Text, span.End
	for end < len(text) && text[end] != '"' && text[end] != '\n' {
		if text[end] == '\\' {
			end++
		}
		end++
	}
	return end
}

// findExtentAtBaselineCommit returns the extent that finding had when the baseline was last committed.
// If that is unknown it returns the current extent, so the entry accepts the finding as it did in version 1.
func (h *gitHistory) findExtentAtBaselineCommit(finding check.Finding) check.Extent {
	if h.extents == nil {
		h.extents = map[entryKey]check.Extent{}
		for _, original := range h.lintCommit(h.findLastCommitChangingFile(h.Root + "/" + BaselineName)) {
			h.extents[h.newUnredactedEntryKey(original)] = original.Extent
		}
	}
	if extent, ok := h.extents[h.newUnredactedEntryKey(finding)]; ok {
		return extent
	}
	return finding.Extent
}

func (h *gitHistory) newUnredactedEntryKey(finding check.Finding) entryKey {
	return entryKey{finding.At.Path(), finding.Check, UnredactedFingerprint(finding)}
}

// lintCommit returns no findings if commit is "" or cannot be read.
func (h *gitHistory) lintCommit(commit string) []check.Finding {
	snapshot, err := h.Git.OpenRevision(h.Tree, h.Root, commit)
	if err != nil {
		return nil
	}
	defer snapshot.Close()
	result, _ := Run(Options{Snapshot: snapshot.Repo, NoBaseline: true})
	return result.Findings
}
