package memory

import (
	"path"
	"slices"
	"strings"

	"ccfg/core/vfs"
)

// hasParentDirNamed reports whether a directory between the root and filePath is one of spaceSeparatedNames.
func (r *resolver) hasParentDirNamed(filePath, spaceSeparatedNames string) bool {
	relative, _ := vfs.CutDirPrefix(r.launch.Root(), path.Dir(filePath))
	segments := strings.Split(strings.ToLower(relative), "/")
	return slices.ContainsFunc(segments, func(segment string) bool {
		return containsWord(spaceSeparatedNames, segment)
	})
}

// documentationDirs contain Markdown files that are rarely instructions for the repository.
const documentationDirs = "doc docs documentation content blog posts pages wiki guides references notes prompts" +
	" agents commands rules providers"

// isIntendedAsInstructions distinguishes a misnamed instruction file from a document about Claude or agents.
func (r *resolver) isIntendedAsInstructions(filePath string) bool {
	dir, base := path.Dir(filePath), path.Base(filePath)
	switch {
	case path.Base(suggestPathForMisnamedFile(filePath)) == agentsFile:
		return dir == r.launch.Root()
	case findInstructionScopeDir(filePath) == r.launch.Root():
		return true
	case r.isNonProjectFile(filePath):
		return false
	case path.Base(dir) == dotClaude, strings.HasPrefix(base, "CLAUDE."):
		return true
	}
	entries, _ := r.tree.ReadDir(dir) // an unreadable directory counts as empty
	return !r.hasParentDirNamed(filePath, documentationDirs) && !slices.ContainsFunc(entries, func(e vfs.Entry) bool {
		stem := strings.TrimSuffix(e.Name, path.Ext(e.Name))
		return e.Name != base && containsWord("md mdx", parseExtension(e.Name)) && stem != strings.ToUpper(stem)
	})
}

// isNonProjectFile reports whether filePath is in a template, fixture, dependency or skill.
func (r *resolver) isNonProjectFile(filePath string) bool {
	return r.classifyPath(filePath).HasAny(nonProjectClasses)
}
