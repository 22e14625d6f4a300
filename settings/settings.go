// Package settings finds, validates and merges Claude Code's settings files.
//
// Start at Load, which returns the effective Layers of one launch, and at File, which records what Claude Code
// ignores in one file. FileSchema is the table of keys and their traits. Scan reads every file of a repository.
// Permission rules and hooks have subpackages of their own.
package settings

import (
	"path"
	"slices"
	"strings"

	"ccfg/core/claude"
	"ccfg/core/sliceutil"
	"ccfg/core/vfs"
)

// Inventory contains every settings file of a repository, including dropped ones.
type Inventory struct {
	Files []*File

	repo *vfs.Repo
	// claudeDirs are the .claude directories, without duplicates.
	claudeDirs []string
}

// Scan reads every settings file of a repository, and the user's if the launch has a user.
func Scan(repo *vfs.Repo, launch *claude.Launch) *Inventory {
	s := &Inventory{repo: repo, claudeDirs: sliceutil.DistinctFunc(repo.ClaudeDirs(), repo.Resolve)}
	locations := listSettingsFileLocations(launch)
	for _, dir := range s.claudeDirs {
		locations = append(locations, listLocationsInClaudeDir(dir)...)
	}
	for _, name := range repo.ExplicitPaths {
		if isSettingsFile(repo.Tree, name) {
			locations = append(locations, location{name, inferScope(path.Base(name)), ""})
		}
	}
	resolvePath := func(at location) string { return repo.Resolve(at.path) }
	s.Files = readFiles(launch, sliceutil.DistinctFunc(locations, resolvePath))
	return s
}

// isSettingsFile reports whether the explicit path name contains Claude Code settings, and not another program's.
func isSettingsFile(tree *vfs.Tree, name string) bool {
	dir, base := path.Base(path.Dir(name)), path.Base(name)
	isOtherProgramDir := strings.HasPrefix(dir, ".") && dir != ".claude"
	if !strings.Contains(base, "settings") || path.Ext(base) != ".json" || isOtherProgramDir {
		return false
	}
	file, err := tree.Read(name)
	markers := []string{`"permissions"`, `"hooks"`, "claude-code-settings"}
	hasMarker := func(marker string) bool { return strings.Contains(file.Text, marker) }
	return err == nil && (base == managedFileName || slices.ContainsFunc(markers, hasMarker))
}

func inferScope(baseName string) claude.Scope {
	switch baseName {
	case managedFileName:
		return claude.Managed
	case localFileName:
		return claude.Local
	}
	return claude.Project
}
