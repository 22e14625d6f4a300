package permissions

import (
	"errors"
	"path"
	"strings"

	"ccfg/core/claude"
	"ccfg/core/syntax/gitignore"
	"ccfg/core/vfs"
)

// resolveSymlinks returns the rules of an anchored list with the symlinks before their first wildcard resolved.
// It omits the rules whose path contains no symlink.
func (l *pathRuleList) resolveSymlinks(launch *claude.Launch) *pathRuleList {
	resolved := &pathRuleList{baseDir: "/"}
	for _, rule := range l.rules {
		anchor, line := rule.parsePathPattern()
		if anchor == launchDirAnchor {
			break
		}
		literalPrefix, rest := cutAtWildcard(line)
		rawPath := path.Join(l.baseDir, literalPrefix)
		if target := resolveWriteTarget(launch.Files, rawPath); target != rawPath {
			resolved.rules = append(resolved.rules, rule)
			pattern := gitignore.Compile(escapeWildcards(target)+rest, gitignore.Claude)
			resolved.patterns = append(resolved.patterns, pattern)
		}
	}
	return resolved
}

// cutAtWildcard splits a gitignore line at the slash before its first wildcard segment, or at a trailing slash.
func cutAtWildcard(pathPattern string) (literalPrefix, rest string) {
	end := len(strings.TrimSuffix(pathPattern, "/"))
	if wildcardIndex := strings.IndexAny(pathPattern, `*?[\`); wildcardIndex >= 0 {
		end = max(strings.LastIndexByte(pathPattern[:wildcardIndex], '/'), 0)
	}
	return pathPattern[:end], pathPattern[end:]
}

// escapeWildcards returns the gitignore pattern that matches only name.
func escapeWildcards(name string) string {
	return strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`).Replace(name)
}

// resolveWriteTarget returns the file that a write to filePath modifies. Unlike Resolve, it follows a broken symlink.
func resolveWriteTarget(tree *vfs.Tree, filePath string) string {
	const maxLinks = 40 // as in Linux
	for range maxLinks {
		if _, err := tree.RealPath(filePath); !errors.Is(err, vfs.ErrBrokenSymlink) {
			break
		}
		target, err := tree.ReadLink(filePath)
		if err != nil {
			break
		}
		filePath = vfs.Abs(path.Dir(tree.ResolveParentSymlinks(filePath)), target)
	}
	return tree.Resolve(filePath)
}
