package skills

import (
	"errors"

	"ccfg/core/check"
	"ccfg/core/claude"
	"ccfg/core/document"
)

// skipReason says why something is not loaded. The checks derive each finding's message and severity from it.
type skipReason int

const (
	// notReported is intentional configuration, or an error that a check reports from another record.
	notReported skipReason = iota
	unreadableFile
	oversizedFile
	invalidAgent
	agentWithoutFrontmatter
	shadowedName
	// shadowedForUser means that Claude can still invoke the definition.
	shadowedForUser
	shadowedBySkillFile

	rejectedPlugin
	unknownManifestKey
	invalidManifestMetadata
	invalidComponentPath
	skillPathIsFile
	invalidHooksFile
	hooksInManifestDir
	replacedDefaultDir

	// wrongDirectory and the reasons after it describe misplaced files.
	wrongDirectory
	reservedDirectory
	nestedTooDeep
	misnamedSkillFile
	symlinkAsText
	skillOutsideDirectory
	markdownOutsideDirectory
	wrongExtension
	wrongFormat
)

// skipRecord records something that is not loaded. explain lists it if Skipped.Reason is set.
type skipRecord struct {
	claude.Skipped
	reason skipReason
	// problem is set if a parser or validator caused the skip.
	problem check.Problem
	extent  check.Extent
	// target is the path at which a misplaced file would be loaded, or "" if that is ambiguous.
	target string
	// For wrongDirectory, actualDir contains the file and expectedDir should.
	actualDir, expectedDir string
	// For replacedDefaultDir, manifestKey is the key that replaces the directory, and omittedFiles are its files.
	manifestKey  document.Member
	omittedFiles []string
	// shadowed and effective are the two definitions of a name.
	shadowed, effective *definition
	// referencePath is the path by which a loaded file would refer to this one if it were a supporting file.
	referencePath string
}

func newSkipRecord(reason skipReason, kind, file, summary string) skipRecord {
	skipped := claude.Skipped{Kind: kind, Path: file, Reason: summary, IsProblem: reason != notReported}
	return skipRecord{Skipped: skipped, reason: reason}
}

func newUnreadableRecord(kind, file string, err error) skipRecord {
	if errors.Is(err, errSizeLimit) {
		return newSkipRecord(oversizedFile, kind, file, err.Error())
	}
	return newSkipRecord(unreadableFile, kind, file, err.Error())
}

func (skip skipRecord) isMisplaced() bool { return skip.reason >= wrongDirectory }

func convertSkipRecords(skips []skipRecord) (all []claude.Skipped) {
	for _, skip := range skips {
		if skip.Reason != "" {
			all = append(all, skip.Skipped)
		}
	}
	return all
}
