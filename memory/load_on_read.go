package memory

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"

	"ccfg/core/claude"
	"ccfg/core/sliceutil"
	"ccfg/core/source"
	"ccfg/core/vfs"
	"ccfg/rules"
)

// onReadLoadPlan lists in order the files that a read in one directory may load, before "paths" is matched.
type onReadLoadPlan struct {
	// dir is the outermost of the directories that share the plan.
	dir         string
	entries     []*fileEntry
	listSkipped func() []claude.Skipped
	entryPaths  func() map[string]bool
}

// instructionKey identifies a file and the way it is loaded, so that plans can share an Instruction.
type instructionKey struct {
	path       string
	scope      claude.Scope
	pattern    *rules.Pattern
	importedAt source.Span
	depth      int
}

// canLoadInstructionsOnRead reports whether reading readPath can load instructions.
func (s *Session) canLoadInstructionsOnRead(readPath string) bool {
	isTargetUnknown := s.tree.IsSymlink(readPath) && s.tree.IsContentUnavailable(readPath)
	return !s.isDisabled && s.isInWorkingDir(readPath) &&
		(isTargetUnknown || s.isInWorkingDir(s.tree.Resolve(readPath)))
}

func (s *Session) isInWorkingDir(filePath string) bool {
	return vfs.IsWithin(s.launch.Dir, filePath) ||
		slices.ContainsFunc(s.layers.AdditionalDirs(), func(dir string) bool { return vfs.IsWithin(dir, filePath) })
}

// getCachedLoadPlan returns the plan for dir. A directory without instruction files shares its parent's.
func (s *Session) getCachedLoadPlan(dir string) *onReadLoadPlan {
	if !vfs.IsWithin(s.launch.Dir, dir) {
		dir = s.launch.Dir
	}
	return s.plans.Get(dir, func() *onReadLoadPlan {
		listing, err := s.tree.ReadDir(dir)
		if dir != s.launch.Dir && err == nil && !slices.ContainsFunc(listing, isInstructionFileOrClaudeDir) {
			return s.getCachedLoadPlan(path.Dir(dir))
		}
		return s.newOnReadLoadPlan(dir)
	})
}

// isInstructionFileOrClaudeDir ignores case, as some file systems do, so it also accepts misnamed files.
func isInstructionFileOrClaudeDir(e vfs.Entry) bool {
	return slices.ContainsFunc([]string{claudeFile, agentsFile, dotClaude, localFile}, func(name string) bool {
		return len(e.Name) == len(name) && strings.EqualFold(e.Name, name)
	})
}

func (s *Session) newOnReadLoadPlan(dir string) *onReadLoadPlan {
	dirs := s.listDirsBelowLaunchDir(dir)
	w := s.walkFilesLoadedOnRead(dirs)
	entries := sliceutil.Filter(w.loaded, func(e *fileEntry) bool { return !s.loadedPaths[e.path] })
	// The launch already reports the entries that are not nested.
	w.loaded = sliceutil.Filter(w.loaded, func(e *fileEntry) bool { return e.isNested })
	listSkipped := sync.OnceValue(func() []claude.Skipped {
		misnamed := s.newWalker()
		for _, dir := range dirs {
			misnamed.recordMisnamedFiles(dir)
		}
		return append(w.describeSkippedFiles(), misnamed.describeSkippedFiles()...)
	})
	entryPaths := sync.OnceValue(func() map[string]bool {
		paths := make(map[string]bool, len(entries))
		for _, e := range entries {
			paths[e.path] = true
		}
		return paths
	})
	return &onReadLoadPlan{dir, entries, listSkipped, entryPaths}
}

// walkFilesLoadedOnRead visits in load order the files that a read below nestedDirs may load.
func (s *Session) walkFilesLoadedOnRead(nestedDirs []string) *walker {
	w := s.newWalker()
	if managed := s.launch.Managed; managed != "" {
		w.loadConditionalRules(path.Join(managed, rulesDir), s.launch.Dir, loadContext{scope: claude.Managed})
	}
	if configDir := s.launch.ConfigDir(); configDir != "" {
		context := loadContext{scope: claude.User, allowsExternal: allowAlways}
		w.loadConditionalRules(path.Join(configDir, "rules"), s.launch.Dir, context)
	}
	shadowingFiles := sliceutil.Map(nestedDirs, w.loadNestedDir)
	if ancestors := s.ancestorRules(); w.sharesNoFilesWith(ancestors) {
		w.loaded, w.inherited = append(w.loaded, ancestors.loaded...), ancestors.seen
	} else {
		w.loadAncestorRules()
	}
	sent := slices.DeleteFunc(slices.Concat(s.launchWalker.loaded, w.loaded), func(e *fileEntry) bool {
		return e.isConditional() || e.isNested && e.patternBaseDir != "" // the plugin ignores rules that a read loads
	})
	plugin := s.newWalker()
	for i, dir := range nestedDirs {
		shadowingFile := cmp.Or(shadowingFiles[i], s.launchWalker.shadowingFile)
		w.loaded = append(w.loaded, w.loadAgentsFiles(plugin, dir, shadowingFile, sent)...)
	}
	return w
}

// loadAncestorRules loads the conditional rules of the launch directory and its ancestors, and returns w.
func (w *walker) loadAncestorRules() *walker {
	for _, dir := range w.launch.AncestorDirs() {
		if !w.containsUserConfig(dir) && !w.isInMainCheckout(dir) {
			w.loadConditionalRules(path.Join(dir, rulesDir), dir, loadContext{scope: claude.Project})
		}
	}
	return w
}

func (w *walker) sharesNoFilesWith(other *walker) bool {
	for target := range w.seen {
		if other.seen[target] {
			return false
		}
	}
	return true
}

// listDirsBelowLaunchDir lists the directories below the launch directory, down to lastDir, whose files a read loads.
func (r *resolver) listDirsBelowLaunchDir(lastDir string) []string {
	return slices.DeleteFunc(vfs.ListPathsBetween(r.launch.Dir, lastDir), func(dir string) bool {
		return dir == r.launch.Dir || strings.HasSuffix(path.Dir(dir), "/.claude/worktrees")
	})
}

// loadConditionalRules loads the conditional rules of dir. It records no skips, because the launch already did.
func (w *walker) loadConditionalRules(dir, patternBaseDir string, context loadContext) {
	loadedCount, skippedCount := len(w.loaded), len(w.skipped)
	w.loadRulesDir(dir, patternBaseDir, context)
	conditional := slices.DeleteFunc(w.loaded[loadedCount:], (*fileEntry).isUnconditional)
	w.loaded, w.skipped = w.loaded[:loadedCount+len(conditional)], w.skipped[:skippedCount]
}

// loadNestedDir loads the files of dir, which is below the launch directory. shadowingFile shadows its AGENTS.md.
func (w *walker) loadNestedDir(dir string) (shadowingFile string) {
	project := loadContext{scope: claude.Project, isNested: true}
	names := listCandidateClaudeMdPaths(dir)
	w.shadowingFile = ""
	w.loadFileShadowingAgentsMd(names[0], project)
	w.loadFileShadowingAgentsMd(names[1], project)
	w.loadFileShadowingAgentsMd(names[2], loadContext{scope: claude.Local, isNested: true})
	before := len(w.loaded)
	w.loadRulesDir(path.Join(dir, rulesDir), dir, project)
	unconditional := sliceutil.Filter(w.loaded[before:], (*fileEntry).isUnconditional)
	conditional := sliceutil.Filter(w.loaded[before:], (*fileEntry).isConditional)
	w.loaded = append(append(w.loaded[:before], unconditional...), conditional...)
	return w.shadowingFile
}
