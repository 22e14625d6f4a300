// Package rules reads the files under .claude/rules and matches their patterns as Claude Code does.
//
// paths.go converts a "paths" value to patterns and matches files. Scan records at most one typed diagnosis per
// pattern (diagnose*.go), using base_dir.go and index.go to find matching files. Only check_*.go has messages.
package rules

import (
	"maps"
	"path"
	"slices"
	"strings"

	"ccfg/core/claude"
	"ccfg/core/frontmatter"
	"ccfg/core/parallel"
	"ccfg/core/source"
	"ccfg/core/vfs"
)

// Inventory contains every file that is, or was intended to be, a rule.
type Inventory struct {
	// Rules contains each file once, sorted by real path.
	Rules []*Rule

	repo      *vfs.Repo
	misplaced []misplacedFile
}

// Rule is one .md file in a rules directory.
type Rule struct {
	Source *source.File
	// Base is the directory that the patterns are relative to. It is "" for a user or managed rule.
	Base string
	// Paths is nil for a rule that always loads.
	Paths *Paths

	frontmatter *frontmatter.Block
	// dir contains the files that the patterns are checked against. It is nil unless the rule has one Base in the repo.
	dir       *baseDir
	diagnoses []*diagnosis
}

// Scan reads and diagnoses all rules of repo. launch must start at the repository root.
func Scan(repo *vfs.Repo, launch *claude.Launch) *Inventory {
	inv := &Inventory{repo: repo}
	bases := map[string][]string{}
	for _, dir := range listClaudeDirs(repo) {
		inv.collectRuleFiles(dir, path.Dir(dir), bases)
	}
	if launch.ConfigDir() != "" {
		inv.collectRuleFiles(launch.ConfigDir(), "", bases)
	}
	if launch.Managed != "" {
		inv.collectRuleFiles(path.Join(launch.Managed, ".claude"), "", bases)
	}
	index, realPaths := newFileIndex(repo), slices.Sorted(maps.Keys(bases))
	inv.Rules = parallel.Map(realPaths, func(name string) *Rule { return readRule(name, bases[name], index) })
	inv.Rules = slices.DeleteFunc(inv.Rules, func(rule *Rule) bool { return rule == nil })
	markUnmatchedHarmlessIfMajority(inv.Rules)
	return inv
}

// FindRuleByPath returns the rule at realPath, or nil.
func (inv *Inventory) FindRuleByPath(realPath string) *Rule {
	comparePath := func(rule *Rule, name string) int { return strings.Compare(rule.Source.Path, name) }
	if i, found := slices.BinarySearchFunc(inv.Rules, realPath, comparePath); found {
		return inv.Rules[i]
	}
	return nil
}

// listClaudeDirs returns the .claude directories of repo, including those that contain one of repo.ExplicitPaths.
func listClaudeDirs(repo *vfs.Repo) []string {
	dirs := repo.ClaudeDirs()
	for _, name := range repo.ExplicitPaths {
		if base, _, found := strings.Cut(name, "/.claude/"); found && !slices.Contains(dirs, base+"/.claude") {
			dirs = append(dirs, base+"/.claude")
		}
	}
	return dirs
}

// collectRuleFiles appends baseDirPath to baseDirsByRulePath[realPath] for each rule in claudeDir, and records the
// misplaced files. A symlinked rule may have several base directories.
func (inv *Inventory) collectRuleFiles(claudeDir, baseDirPath string, baseDirsByRulePath map[string][]string) {
	for _, name := range listFilesRecursively(inv.repo.Tree, path.Join(claudeDir, "rules")) {
		switch realPath := inv.repo.Resolve(name); {
		case baseDirPath != "" && !vfs.IsWithin(inv.repo.Root, realPath):
		case hasRuleExtension(name):
			baseDirsByRulePath[realPath] = append(baseDirsByRulePath[realPath], baseDirPath)
		default:
			inv.recordWrongExtension(name, claudeDir)
		}
	}
	inv.recordMisnamedDirs(claudeDir)
}

// readRule returns nil for an unreadable file, which package memory reports.
func readRule(realPath string, baseDirPaths []string, index *fileIndex) *Rule {
	file, err := index.repo.Read(realPath)
	if err != nil {
		return nil
	}
	rule := &Rule{Source: file, Base: baseDirPaths[0], Paths: ParsePaths(file), frontmatter: frontmatter.Read(file)}
	if len(slices.Compact(baseDirPaths)) == 1 && vfs.IsWithin(index.repo.Root, rule.Base) {
		rule.dir = index.newBaseDir(rule.Base)
	}
	if problem := rule.frontmatter.FindProblemThatDiscardsKeys(); rule.Paths != nil &&
		(problem == nil || problem.Key != "paths") {
		rule.diagnoses = rule.Paths.diagnoseEntries(rule.dir)
	}
	return rule
}
