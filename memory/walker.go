package memory

import (
	"errors"
	"path"
	"strings"

	"ccfg/core/claude"
	"ccfg/core/parallel"
	"ccfg/core/vfs"
	"ccfg/rules"
)

// walker is one traversal of instruction files and their imports. It loads each real path at most once.
type walker struct {
	*resolver
	// seen contains the real paths that were loaded, and inherited those of a walker whose entries were reused.
	seen, inherited map[string]bool
	loaded          []*fileEntry
	skipped         []skippedFile
	// shadowingFile is the file that prevents AGENTS.md from loading, or "".
	shadowingFile string
}

func (r *resolver) newWalker() *walker { return &walker{resolver: r, seen: map[string]bool{}} }

func (w *walker) hasSeen(realPath string) bool { return w.seen[realPath] || w.inherited[realPath] }

// tryLoadInstructionFile loads an instruction file such as CLAUDE.md, and reports whether it exists and has text.
func (w *walker) tryLoadInstructionFile(name string, context loadContext) bool {
	return w.tree.Exists(name) && w.tryLoadFileWithImports(context.newFileEntry(KindInstructions, name))
}

// loadRulesDir loads every rule in dir, conditional or not.
func (w *walker) loadRulesDir(dir, patternBaseDir string, context loadContext) {
	context.patternBaseDir = patternBaseDir
	if name, err := w.findRulesDirAccessError(dir, context.scope); err != nil {
		if name != "" {
			w.recordSkip(context.newFileEntry(KindRule, name), classifyErrorAsSkipCause(err))
		}
		return
	}
	names := rules.ListRuleFiles(w.tree, dir)
	parallel.Map(names, w.prefetchRuleFile)
	for _, name := range names {
		w.tryLoadFileWithImports(context.newFileEntry(KindRule, name))
	}
}

// findRulesDirAccessError returns why dir cannot be listed, and the directory or symlink that causes it, or "" if dir
// is absent.
func (r *resolver) findRulesDirAccessError(dir string, scope claude.Scope) (causePath string, err error) {
	if _, err = r.resolveRealPath(dir, scope); err == nil {
		if _, err = r.tree.ReadDir(dir); errors.Is(err, vfs.ErrPermission) {
			return dir, err
		}
		return "", nil
	}
	switch parent := path.Dir(dir); {
	case r.tree.IsSymlink(dir):
		return dir, err
	case errors.Is(err, vfs.ErrPermission) && r.tree.IsDir(parent):
		return parent, err
	}
	return "", err
}

// prefetchRuleFile reads and parses a rule. That is the expensive part of loading it, and can run in any order.
func (w *walker) prefetchRuleFile(rulePath string) *rules.Paths {
	if info, err := w.tree.Lstat(rulePath); err != nil || !info.Mode.IsRegular() || info.Size > maxFileSize {
		return nil
	}
	file, err := w.tree.Read(w.tree.Resolve(rulePath))
	if err != nil {
		return nil
	}
	parseFileCached(file)
	return rules.ParsePaths(file)
}

// tryLoadFileWithImports loads e and its imports, or records why it is skipped. It reports whether e counts as present.
func (w *walker) tryLoadFileWithImports(e *fileEntry) bool {
	if cause := w.readEntry(e); cause.reason != skipNone {
		cause.isModuleAlias = cause.reason == skipOutsideBoundary && w.isModuleAlias(e.ref.path)
		w.recordSkip(e, cause)
		return cause.reason == skipAlreadyLoaded || cause.reason == skipOutsideBoundary
	}
	w.seen[e.file.Path] = true
	if e.patternBaseDir != "" {
		e.paths = rules.ParsePaths(e.file)
	}
	w.loaded = append(w.loaded, e)
	for _, ref := range e.imports {
		w.followImport(e, ref)
	}
	return true
}

func (w *walker) followImport(e *fileEntry, ref importRef) {
	imported := e.newFileEntry(KindImport, ref.resolveTarget(w.launch.Home))
	imported.importer, imported.ref, imported.depth = e, ref, e.depth+1
	w.tryLoadFileWithImports(imported)
}

// readEntry reads and parses the file of e, or returns why it is skipped.
func (w *walker) readEntry(e *fileEntry) skipCause {
	if e.path == "" { // the import starts with "~", and the launch has no home directory
		return skipCause{reason: skipOutsideBoundary}
	}
	realPath, err := w.resolveRealPath(e.path, e.scope)
	if err != nil {
		return classifyErrorAsSkipCause(err)
	}
	if e.kind == KindRule {
		e.path = realPath
	}
	if cause := w.findPolicySkipCause(e, realPath); cause.reason != skipNone {
		return cause
	}
	if info, _ := w.tree.Stat(realPath); info.Mode.IsRegular() && info.Size > maxFileSize {
		return skipCause{reason: skipTooLarge}
	}
	file, err := w.tree.Read(realPath)
	if err != nil {
		return classifyErrorAsSkipCause(err)
	}
	switch e.parsedFile = parseFileCached(file); {
	case w.seen[realPath]:
		return skipCause{reason: skipAlreadyLoaded}
	case trimSpace(e.text) == "":
		return skipCause{reason: skipEmpty}
	case e.depth > maxImportDepth:
		return skipCause{reason: skipTooDeep}
	}
	return skipCause{}
}

// findPolicySkipCause returns why e, which resolves to realPath, is skipped without being read.
func (w *walker) findPolicySkipCause(e *fileEntry, realPath string) skipCause {
	if e.scope != claude.Managed {
		for _, pattern := range w.excludes {
			if pattern.matchesPath(e.rawPath) || e.path != e.rawPath && pattern.matchesPath(e.path) {
				return skipCause{reason: skipExcluded, causeAt: pattern.at}
			}
		}
	}
	if e.isProjectScoped() {
		for _, name := range []string{e.rawPath, realPath} {
			if rule := w.layers.Permissions.FindReadDenyRule(name); rule != nil {
				return skipCause{reason: skipDenied, causeAt: rule.At}
			}
		}
	}
	switch {
	case w.resolvesOutsideLaunchDir(e, realPath) && (e.allowsExternal == nil || !e.allowsExternal()):
		return skipCause{reason: skipExternal}
	case !hasTextExtension(e.path) && !w.tree.IsDir(realPath):
		return skipCause{reason: skipFileType}
	}
	return skipCause{}
}

// resolvesOutsideLaunchDir reports whether e is an import or a symlinked rule that resolves outside the launch
// directory.
func (w *walker) resolvesOutsideLaunchDir(e *fileEntry, realPath string) bool {
	switch {
	case e.kind == KindImport:
		return !vfs.IsWithin(w.launch.Dir, e.path) || !vfs.IsWithin(w.launch.Dir, realPath)
	case e.kind == KindInstructions, vfs.IsWithin(w.launch.Dir, realPath):
		return false
	}
	owner, rest, _ := strings.Cut(e.rawPath, "/"+rulesDir+"/")
	return realPath != path.Join(w.tree.Resolve(path.Clean("/"+owner)), rulesDir, rest)
}
