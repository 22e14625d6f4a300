package fix

import (
	"path"
	"slices"
	"strings"
	"sync"
	"unicode"

	"ccfg/core/check"
	"ccfg/core/vfs"
)

// editInspector finds the unsafe effects of a fix that the model of Claude Code does not show.
type editInspector struct {
	repo *vfs.Repo
	// symlinks maps a real path to the configuration symlinks that lead to it.
	symlinks func() map[string][]string
}

func newEditInspector(repo *vfs.Repo) *editInspector {
	return &editInspector{repo, sync.OnceValue(func() map[string][]string { return indexSymlinks(repo) })}
}

// explainWhyFixIsUnsafe returns why fix is unsafe, or "".
func (e *editInspector) explainWhyFixIsUnsafe(fix *check.Fix) string {
	if isTextDiscarded(fix) {
		return "it would delete a comment or other text"
	}
	if reason := e.explainGitStatusChange(fix); reason != "" {
		return reason
	}
	for _, name := range fix.AffectedFiles() {
		if link := e.findSymlinkSharedWithOtherTool(fix, name); link != "" && name != fix.MakeExecutable {
			return "another program reads the file too: " + e.quotePath(link) + " is a symlink to " +
				e.quotePath(e.repo.Resolve(link))
		}
	}
	return ""
}

func (e *editInspector) quotePath(name string) string { return "`" + vfs.Rel(e.repo.Root, name) + "`" }

// isTextDiscarded reports whether fix deletes a word, or replaces a comment, without writing it elsewhere.
// Any other replacement is a correction of the word that it replaces.
func isTextDiscarded(fix *check.Fix) bool {
	written := map[string]int{}
	for _, edit := range fix.Edits {
		for _, word := range splitWords(edit.Text) {
			written[word]++
		}
	}
	for _, edit := range fix.Edits {
		removed := edit.At.Text()
		if strings.TrimSpace(edit.Text) != "" {
			removed = extractComments(removed)
		}
		for _, word := range splitWords(removed) {
			if written[word]--; written[word] < 0 {
				return true
			}
		}
	}
	return false
}

// splitWords splits text at whitespace and at the punctuation of JSON, YAML and paths.
func splitWords(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool {
		return unicode.IsSpace(r) || strings.ContainsRune("\ufeff,.:\"'`{}[]()\\/", r)
	})
}

// extractComments returns the YAML comments in text.
func extractComments(text string) string {
	var comments strings.Builder
	for line := range strings.Lines(text) {
		if _, comment, found := strings.Cut(" "+strings.ReplaceAll(line, "\t", " "), " #"); found {
			comments.WriteString(comment)
		}
	}
	return comments.String()
}

// explainGitStatusChange returns a reason if fix moves content from an ignored file to one that git would list,
// or from a tracked file to one that git would ignore. Otherwise it returns "".
func (e *editInspector) explainGitStatusChange(fix *check.Fix) string {
	var oldIgnored, oldTracked, newIgnored, newVisible string
	for _, name := range fix.AffectedFiles() {
		target := e.repo.Resolve(name)
		switch exists, isIgnored := e.repo.Exists(name), e.repo.Git.IsIgnored(target); {
		case exists && isIgnored:
			oldIgnored = name
		case isIgnored:
			newIgnored = name
		case !exists:
			newVisible = name
		}
		if e.repo.Git.IsTracked(target) {
			oldTracked = name
		}
	}
	switch {
	case oldIgnored != "" && newVisible != "":
		return "git ignores " + e.quotePath(oldIgnored) + " but not " + e.quotePath(newVisible)
	case oldTracked != "" && newIgnored != "":
		return "git tracks " + e.quotePath(oldTracked) + " but ignores " + e.quotePath(newIgnored)
	}
	return ""
}

// findSymlinkSharedWithOtherTool returns a symlink through which Claude Code and another program share the file name,
// or "".
func (e *editInspector) findSymlinkSharedWithOtherTool(fix *check.Fix, name string) string {
	target := e.repo.Resolve(name)
	relative := vfs.Rel(e.repo.Root, target)
	// A key that Claude Code ignores, in a file outside its directories, is intended for another program.
	isShared := isOtherToolConfigPath(relative) ||
		!isClaudeConfigPath(relative) && slices.ContainsFunc(fix.Edits, isKeyRename)
	for _, ancestor := range vfs.ListPathsBetween(e.repo.Root, target) {
		for _, link := range e.symlinks()[ancestor] {
			if isShared || isOtherToolConfigPath(vfs.Rel(e.repo.Root, link)) {
				return link
			}
		}
	}
	return ""
}

func isKeyRename(edit check.Edit) bool {
	return edit.At.Text() != "" && strings.HasPrefix(strings.TrimLeft(edit.At.File.Text[edit.At.End:], `"' `), ":")
}

func indexSymlinks(repo *vfs.Repo) map[string][]string {
	symlinks := map[string][]string{}
	isConfiguration := func(relative string) bool {
		return isClaudeConfigPath(relative) || isOtherToolConfigPath(relative)
	}
	for name := range repo.SelectPaths(isConfiguration) {
		if target := repo.Resolve(name); target != name {
			symlinks[target] = append(symlinks[target], name)
		}
	}
	return symlinks
}

func isClaudeConfigPath(relative string) bool {
	base := path.Base(relative)
	return strings.Contains(relative, ".claude") || strings.HasPrefix(base, "CLAUDE.") || base == ".mcp.json"
}

// isOtherToolConfigPath is true for every hidden path except Claude Code's, and for the file names of other agents.
func isOtherToolConfigPath(relative string) bool {
	isHidden := strings.Contains("/"+strings.TrimSuffix(relative, ".mcp.json"), "/.")
	isOtherName := path.Ext(relative) == ".mdc" ||
		slices.Contains([]string{"GEMINI.md", "QWEN.md", "WARP.md", "opencode.json"}, path.Base(relative))
	return (isHidden || isOtherName) && !strings.Contains(relative, ".claude")
}
