package memory

import (
	"path"

	"ccfg/core/claude"
	"ccfg/core/vfs"
)

// walkFilesLoadedAtLaunch visits the files of a launch in load order. That includes conditional rules, whose imports
// may load.
func (r *resolver) walkFilesLoadedAtLaunch() *walker {
	w := r.newWalker()
	if managed := r.launch.Managed; managed != "" {
		context := loadContext{scope: claude.Managed, allowsExternal: r.areExternalImportsApproved}
		w.tryLoadInstructionFile(path.Join(managed, claudeFile), context)
		w.loadInlineInstructions()
		w.loadRulesDir(path.Join(managed, rulesDir), r.launch.Dir, context)
	}
	if configDir := r.launch.ConfigDir(); configDir != "" {
		context := loadContext{scope: claude.User, allowsExternal: allowAlways}
		w.tryLoadInstructionFile(path.Join(configDir, claudeFile), context)
		w.loadRulesDir(path.Join(configDir, "rules"), r.launch.Dir, context)
	}
	for _, dir := range r.launch.AncestorDirs() {
		w.loadAncestorDir(dir)
	}
	w.loadLaunchAgentsFiles()
	w.recordMisnamedFiles(r.launch.Dir)
	w.loadAutoMemory()
	return w
}

func (w *walker) loadInlineInstructions() {
	if value := w.layers.FilterByScope(claude.Managed).Get(inlineKey); trimSpace(value.Str()) != "" {
		e := loadContext{scope: claude.Managed}.newFileEntry(KindInstructions, "")
		e.parsedFile = &parsedFile{file: value.Span.File, text: value.Text}
		w.loaded = append(w.loaded, e)
	}
}

// loadAncestorDir loads the files of dir, which is the launch directory or one of its ancestors.
func (w *walker) loadAncestorDir(dir string) {
	project := loadContext{scope: claude.Project, allowsExternal: w.areExternalImportsApproved}
	local := loadContext{scope: claude.Local, allowsExternal: w.areExternalImportsApproved}
	names := listCandidateClaudeMdPaths(dir)
	if w.isInMainCheckout(dir) {
		w.recordSkipIfExists(skipMainCheckout, names[0], names[1])
	} else {
		w.loadFileShadowingAgentsMd(names[0], project)
		if !w.containsUserConfig(dir) {
			w.loadFileShadowingAgentsMd(names[1], project)
			w.loadRulesDir(path.Join(dir, rulesDir), dir, project)
		}
	}
	w.loadFileShadowingAgentsMd(names[2], local)
}

// loadFileShadowingAgentsMd loads a file whose presence disables the AGENTS.md fallback.
func (w *walker) loadFileShadowingAgentsMd(filePath string, context loadContext) {
	if w.tryLoadInstructionFile(filePath, context) && w.shadowingFile == "" {
		w.shadowingFile = filePath
	}
}

// containsUserConfig reports whether dir/.claude is the user's configuration directory rather than a project's.
func (r *resolver) containsUserConfig(dir string) bool {
	isHome := r.launch.Home != "" && dir == r.tree.Resolve(r.launch.Home)
	return isHome || path.Join(dir, dotClaude) == r.launch.ConfigDir()
}

// isInMainCheckout reports whether dir is outside the worktree but inside the main checkout that contains it.
func (r *resolver) isInMainCheckout(dir string) bool {
	main, worktree := r.launch.MainCheckout, r.launch.GitRoot
	return vfs.IsWithin(main, worktree) && vfs.IsWithin(main, dir) && !vfs.IsWithin(worktree, dir)
}

// recordMisnamedFiles probes dir for the most common misnamed files, without listing it.
func (w *walker) recordMisnamedFiles(dir string) {
	for _, relative := range []string{"claude.md", "Claude.md", "CLAUDE.MD", ".claude/CLAUDE.local.md"} {
		name := path.Join(dir, relative)
		if w.tree.Exists(name) && !w.tree.Exists(suggestPathForMisnamedFile(name)) && w.isIntendedAsInstructions(name) {
			w.recordSkipIfExists(skipMisnamed, name)
		}
	}
}
