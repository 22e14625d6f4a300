package git

import (
	"path"
	"slices"
	"strings"

	"ccfg/core/vfs"
)

// isDependencyOrWorktreesDir reports whether dir contains dependencies or Claude Code's worktrees. It ignores dir's
// ancestors.
func isDependencyOrWorktreesDir(dir string) bool {
	name := path.Base(dir)
	if name != "worktrees" && !vfs.IsDependencyDir(name) {
		return false
	}
	inner, _ := cutAfterClaudeDir(dir)
	if name == "worktrees" {
		return inner == name
	}
	switch kind, rest, _ := strings.Cut(inner, "/"); kind {
	case "rules", "commands", "agents":
		return false
	case "skills":
		return rest != name
	}
	return true
}

// IsInDependencyOrWorktreesDir reports whether the relative path dir is, or is inside, a directory that ListFiles does
// not read.
func IsInDependencyOrWorktreesDir(dir string) bool { return findExcludedAncestor(dir+"/", "") != "" }

// findExcludedAncestor returns the outermost excluded directory in dir, or "". It skips the ancestors of
// alreadyCheckedDir.
func findExcludedAncestor(dir, alreadyCheckedDir string) string {
	for !strings.HasPrefix(dir, alreadyCheckedDir) {
		alreadyCheckedDir = alreadyCheckedDir[:strings.LastIndexByte(alreadyCheckedDir[:len(alreadyCheckedDir)-1], '/')+
			1]
	}
	for i := len(alreadyCheckedDir); i < len(dir); i++ {
		if dir[i] == '/' && isDependencyOrWorktreesDir(dir[:i]) {
			return dir[:i]
		}
	}
	return ""
}

// listClaudeConfigPaths lists Claude Code's files in the excluded directory dir. They load and can leak secrets like
// any others, and "vendor" may be the project's own code. An excluded directory inside .claude has no configuration.
func (all entryList) listClaudeConfigPaths(dir string) (paths []string) {
	if _, inClaude := cutAfterClaudeDir(dir); inClaude {
		return nil
	}
	for _, e := range all.listEntriesUnderDir(dir) {
		switch e.path[strings.LastIndexByte(e.path, '/')+1:] {
		case "CLAUDE.md", "CLAUDE.local.md", "AGENTS.md", ".mcp.json":
		default:
			if !strings.Contains(e.path, "/.claude/") {
				continue
			}
		}
		if e.mode != modeSubmodule {
			paths = append(paths, e.path)
		}
	}
	return slices.Compact(paths) // a conflict has several entries
}

// cutAfterClaudeDir returns what follows the last ".claude/" in the relative path name.
func cutAfterClaudeDir(name string) (string, bool) {
	if i := strings.LastIndex(name, "/.claude/"); i >= 0 {
		return name[i+len("/.claude/"):], true
	}
	if inner, ok := strings.CutPrefix(name, ".claude/"); ok {
		return inner, true
	}
	return "", false
}
