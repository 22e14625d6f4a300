package rules

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"ccfg/core/vfs"
)

// ListRuleFiles returns the sorted, unresolved paths of the .md files and symlinks at any depth below dir.
// It follows symlinks to directories and stops at cycles.
func ListRuleFiles(tree *vfs.Tree, dir string) []string {
	return slices.DeleteFunc(listFilesRecursively(tree, dir), func(name string) bool { return !hasRuleExtension(name) })
}

func hasRuleExtension(name string) bool { return strings.HasSuffix(name, ".md") }

// listFilesRecursively is ListRuleFiles for all extensions.
func listFilesRecursively(tree *vfs.Tree, dir string) (names []string) {
	seen := map[string]bool{}
	var walk func(dir string)
	walk = func(dir string) {
		target := tree.Resolve(dir)
		if seen[target] {
			return
		}
		seen[target] = true
		entries, _ := tree.ReadDir(dir) // Claude Code also skips an unreadable directory
		for _, entry := range entries {
			name := path.Join(dir, entry.Name)
			if entry.Type.IsDir() || entry.Type&fs.ModeSymlink != 0 && tree.IsDir(name) {
				walk(name)
			} else {
				names = append(names, name)
			}
		}
	}
	walk(dir)
	slices.Sort(names)
	return names
}
