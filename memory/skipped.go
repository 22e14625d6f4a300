package memory

import (
	"cmp"
	"errors"
	"io/fs"
	"strings"

	"ccfg/core/claude"
	"ccfg/core/source"
	"ccfg/core/vfs"
)

// skipReason is why a file is not loaded.
type skipReason int

const (
	skipNone skipReason = iota
	skipMissing
	skipAlreadyLoaded
	skipEmpty
	skipExcluded
	skipDenied
	// skipExternal is outside the launch directory, and skipOutsideBoundary outside launch.BoundaryDir.
	skipExternal
	skipOutsideBoundary
	skipFileType
	skipTooDeep
	skipTooLarge
	skipUnreadable
	skipMisnamed
	// skipShadowed and skipDuplicateText apply only to AGENTS.md.
	skipShadowed
	skipDisabled
	skipDuplicateText
	skipMainCheckout
)

// skipCause is a skipReason with its details.
type skipCause struct {
	reason  skipReason
	causeAt source.Span
	err     error
	// isModuleAlias is true if an import outside the boundary is more likely a module alias, such as @/components.
	isModuleAlias bool
}

func classifyErrorAsSkipCause(err error) skipCause {
	switch {
	case errors.Is(err, errOutsideBoundary):
		return skipCause{reason: skipOutsideBoundary}
	case errors.Is(err, fs.ErrNotExist):
		return skipCause{reason: skipMissing}
	}
	return skipCause{reason: skipUnreadable, err: err}
}

type skippedFile struct {
	*fileEntry
	skipCause
}

func (w *walker) recordSkip(e *fileEntry, cause skipCause) {
	w.skipped = append(w.skipped, skippedFile{e, cause})
}

func (w *walker) recordSkipIfExists(reason skipReason, names ...string) {
	for _, name := range names {
		if w.tree.Exists(name) {
			w.recordSkip(loadContext{}.newFileEntry(KindInstructions, name), skipCause{reason: reason})
		}
	}
}

// describeSkippedFiles returns the skipped files and invalid imports of w, for display.
func (w *walker) describeSkippedFiles() (skipped []claude.Skipped) {
	for _, skip := range w.skipped {
		reason, isProblem := skip.describeReason()
		if reason == "" {
			continue
		}
		if skip.kind == KindImport && skip.causeAt.IsZero() {
			reason += "; imported at"
		}
		skipped = append(skipped, claude.Skipped{
			Kind: skip.kind, Path: skip.rawPath, Name: skip.ref.path,
			Reason: reason, Cause: cmp.Or(skip.causeAt, skip.ref.at), IsProblem: isProblem,
		})
	}
	addImport := func(target, name, reason string, cause source.Span) {
		skipped = append(skipped, claude.Skipped{
			Kind: KindImport, Path: target, Name: name, Reason: reason, Cause: cause, IsProblem: true,
		})
	}
	for _, e := range w.loaded {
		if e.limit != nil && isDocumentPath(e.path) {
			addImport(e.path, "any further imports", "unknown: exceeds ccfg's limit at", e.limit.At)
		}
	}
	for _, invalid := range w.listInvalidImports() {
		addImport(invalid.intendedPath, invalid.at.Text(), invalid.describeReason(), invalid.at)
	}
	return skipped
}

// skipDescriptions omits the reasons that are not reported. A missing import is reported as an invalidImport instead.
var skipDescriptions = [...]struct {
	reason    string
	isProblem bool
}{
	skipEmpty:         {"empty", false},
	skipExcluded:      {"excluded by", false},
	skipDenied:        {"denied by", true},
	skipFileType:      {"unsupported file type", true},
	skipTooDeep:       {"exceeds the import depth of four", true},
	skipTooLarge:      {"larger than 4 MiB", true},
	skipMisnamed:      {"misnamed", true},
	skipShadowed:      {"hidden by", false},
	skipDisabled:      {"disabled by", false},
	skipDuplicateText: {"same text as", false},
	skipMainCheckout:  {"belongs to the main checkout", false},
}

// describeReason returns "" for a skip that is not reported.
func (skip skippedFile) describeReason() (reason string, isProblem bool) {
	switch isOutside := skip.reason == skipExternal || skip.reason == skipOutsideBoundary; {
	case skip.isModuleAlias, skip.isDirectoryImport():
		return "", false
	case isOutside && skip.kind == KindInstructions:
		return "symlink target is outside the repository", false
	case isOutside && skip.allowsExternal == nil:
		return "outside the launch directory", true
	case isOutside:
		return "outside the launch directory, needs approval", false
	case skip.reason == skipUnreadable:
		return strings.TrimPrefix(skip.err.Error(), "is "), true
	}
	return skipDescriptions[skip.reason].reason, skipDescriptions[skip.reason].isProblem
}

func (skip skippedFile) isDirectoryImport() bool {
	return skip.kind == KindImport && errors.Is(skip.err, vfs.ErrIsDirectory)
}
