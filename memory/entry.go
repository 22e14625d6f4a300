package memory

import (
	"ccfg/core/claude"
	"ccfg/rules"
)

// loadContext is the state that an imported file inherits from its importer.
type loadContext struct {
	scope claude.Scope
	// isNested is true below the launch directory.
	isNested bool
	// allowsExternal reports whether files outside the launch directory may load. If it is nil, they never do.
	allowsExternal func() bool
	// patternBaseDir is the directory that "paths" is relative to. It is "" outside rules, where "paths" is ignored.
	patternBaseDir string
}

func (c loadContext) isProjectScoped() bool {
	return c.scope == claude.Project || c.scope == claude.Local
}

func (c loadContext) newFileEntry(kind, filePath string) *fileEntry {
	return &fileEntry{loadContext: c, path: filePath, rawPath: filePath, kind: kind}
}

func allowAlways() bool { return true }

// fileEntry is a file that a walker visited.
type fileEntry struct {
	loadContext
	// path is shown to Claude, and rawPath led to the file. They differ for a rule that is a symlink.
	path, rawPath string
	kind          string
	importer      *fileEntry
	ref           importRef
	depth         int
	// parsedFile is nil if the file was not read.
	*parsedFile
	// paths is nil unless the file is a conditional rule, which loads only with a matching file.
	paths *rules.Paths
}

func (e *fileEntry) findRootImporter() *fileEntry {
	for e.importer != nil {
		e = e.importer
	}
	return e
}

func (e *fileEntry) toInstruction(pattern *rules.Pattern, isLoadedOnRead bool) *Instruction {
	text := e.text
	if !isLoadedOnRead {
		text = trimSpace(text)
	}
	return &Instruction{e.path, e.scope, e.kind, text, e.file, pattern, e.ref.at, e.depth, isLoadedOnRead}
}

func (e *fileEntry) isConditional() bool { return e.paths != nil }

func (e *fileEntry) isUnconditional() bool { return e.paths == nil }
