package memory

import (
	"slices"

	"ccfg/core/claude"
	"ccfg/core/sliceutil"
	"ccfg/core/source"
	"ccfg/core/vfs"
	"ccfg/settings"
)

// The modes of the built-in plugin that loads AGENTS.md.
const (
	modeFallback    = "claude-md-or-agents-md"
	modeBoth        = "claude-md-and-agents-md"
	modeClaudeOnly  = "claude-md"
	modeManagedOnly = "managed-only"
)

var agentsPluginIDs = []string{"agents-md@builtin", "cc-plugin-agents-md@builtin"}

func resolveAgentsMdLoadMode(layers *settings.Layers) (mode string, setAt source.Span) {
	for _, plugin := range agentsPluginIDs {
		if enabled := layers.Get("enabledPlugins", plugin); enabled.IsFalse() {
			return modeClaudeOnly, enabled.Span
		}
	}
	for _, file := range layers.FilterByScope(claude.Managed, claude.User).Files {
		for _, plugin := range agentsPluginIDs {
			mode := file.Value.Get("pluginConfigs", plugin, "options", modeKey)
			if slices.Contains([]string{modeFallback, modeBoth, modeClaudeOnly, modeManagedOnly}, mode.Str()) {
				return mode.Text, mode.Span
			}
		}
	}
	return modeFallback, source.Span{}
}

// loadLaunchAgentsFiles inserts the AGENTS.md of each ancestor directory before the first file of a deeper directory.
func (w *walker) loadLaunchAgentsFiles() {
	plugin := w.newWalker()
	sent := sliceutil.Filter(w.loaded, (*fileEntry).isUnconditional)
	for _, dir := range w.launch.AncestorDirs() {
		if w.isInMainCheckout(dir) {
			w.recordSkipIfExists(skipMainCheckout, listCandidateAgentsMdPaths(dir)...)
			continue
		}
		added := w.loadAgentsFiles(plugin, dir, w.shadowingFile, sent)
		index := slices.IndexFunc(w.loaded, func(e *fileEntry) bool {
			below, _ := vfs.CutDirPrefix(dir, findRuleOrInstructionScopeDir(e.findRootImporter().path))
			return below != "" && e.isUnconditional() && e.isProjectScoped()
		})
		if index < 0 {
			index = len(w.loaded)
		}
		w.loaded = slices.Insert(w.loaded, index, added...)
	}
}

// loadAgentsFiles returns the AGENTS.md files of dir and their imports, except duplicates of a file in alreadyLoaded.
// agentsWalker is a separate walker, because Claude Code's plugin does not know which other files were loaded.
func (w *walker) loadAgentsFiles(agentsWalker *walker, dir, shadowingFile string,
	alreadyLoaded []*fileEntry) []*fileEntry {
	agentsWalker.loaded, agentsWalker.skipped = nil, nil
	isNested := !vfs.IsWithin(dir, w.launch.Dir)
	context := loadContext{scope: claude.Project, isNested: isNested, allowsExternal: w.areExternalImportsApproved}
	for _, name := range listCandidateAgentsMdPaths(dir) {
		if !w.tree.Exists(name) {
			continue
		}
		e := context.newFileEntry(KindInstructions, name)
		switch target, _ := w.resolveRealPath(name, context.scope); {
		case w.agentsMode == modeBoth, w.agentsMode == modeFallback && shadowingFile == "":
			agentsWalker.tryLoadFileWithImports(e)
		case w.hasSeen(target), slices.ContainsFunc(alreadyLoaded, func(e *fileEntry) bool {
			return e.file.Path == target
		}):
			// It is loaded through an import or a symlink.
		case w.agentsMode == modeFallback:
			w.recordSkip(e, skipCause{reason: skipShadowed, causeAt: source.NewPathSpan(shadowingFile)})
		default:
			w.recordSkip(e, skipCause{reason: skipDisabled, causeAt: w.agentsModeAt})
		}
	}
	w.skipped = append(w.skipped, agentsWalker.skipped...)
	return slices.DeleteFunc(agentsWalker.loaded, func(e *fileEntry) bool {
		w.seen[e.file.Path] = true
		duplicateIndex := slices.IndexFunc(alreadyLoaded, e.isDuplicateOf)
		if duplicateIndex >= 0 && alreadyLoaded[duplicateIndex].path != e.path {
			w.recordSkip(e,
				skipCause{reason: skipDuplicateText, causeAt: alreadyLoaded[duplicateIndex].file.FileLevelSpan()})
		}
		return duplicateIndex >= 0
	})
}

// isDuplicateOf reports whether e, an AGENTS.md or one of its imports, duplicates the already loaded file loadedEntry.
func (e *fileEntry) isDuplicateOf(loadedEntry *fileEntry) bool {
	switch {
	case loadedEntry.path == e.path:
		return true
	case loadedEntry.isProjectScoped():
		return trimSpace(loadedEntry.text) == trimSpace(e.text)
	}
	return e.isNested && loadedEntry.file == e.file && loadedEntry.scope == claude.User &&
		loadedEntry.kind == KindInstructions
}
