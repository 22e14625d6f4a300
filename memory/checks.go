package memory

import (
	"slices"

	"ccfg/core/check"
	"ccfg/core/sliceutil"
	"ccfg/core/source"
	"ccfg/core/vfs"
)

// Checks returns the package's checks.
func Checks() []check.Check[*Inventory] {
	return slices.Concat(newInstructionFileChecks(), newInstructionTextChecks(), newImportChecks(),
		newInvalidImportChecks(),
		newAgentsMdChecks(), newSettingsChecks())
}

func newFinding(at source.Span, message, help string) check.Finding {
	return check.Finding{At: at, Message: message, Help: help}
}

// newClaudeMdExample returns a repository with text in CLAUDE.md, and otherFiles as pairs of path and text.
func newClaudeMdExample(text string, otherFiles ...string) check.Example {
	return check.NewExample(claudeFile, text).WithFiles(otherFiles...)
}

// exampleText is the text of an instruction file in examples.
const exampleText = "Run the tests before you commit.\n"

// nonProjectClasses contains the files that cannot be validated against the files around them.
const nonProjectClasses = vfs.NonProject | vfs.SkillFile

func (s *Inventory) filterSkippedFilesByReason(reasons ...skipReason) []skippedFile {
	return sliceutil.Filter(s.skipped, func(skip skippedFile) bool { return slices.Contains(reasons, skip.reason) })
}

// formatFindingSubject returns the subject of a message that is reported at e.findingSpan().
func (e *fileEntry) formatFindingSubject() string {
	switch e.kind {
	case KindImport:
		return check.Quote(e.ref.at.Text())
	case KindRule:
		return "this rule"
	}
	return "this file"
}

// findingSpan returns the position for a finding about e: its import, or else its file.
func (e *fileEntry) findingSpan() source.Span {
	if e.kind == KindImport {
		return e.ref.at
	}
	return source.NewPathSpan(e.rawPath)
}
