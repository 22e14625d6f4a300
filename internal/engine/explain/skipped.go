package explain

import (
	"ccfg/core/claude"
	"ccfg/core/sanitize"
	"ccfg/core/secret"
	"ccfg/core/vfs"
	"ccfg/memory"
	"ccfg/rules"
)

// maxReasonLength is the length at which a reason that quotes a large value is truncated.
const maxReasonLength = 500

// SkippedEntryLister builds the "Not loaded" list of `explain` and of the map page. Its results have no duplicates, and
// equal entries are the same pointer in all of them.
type SkippedEntryLister struct {
	files    *vfs.Tree
	atLaunch []claude.Skipped
	redactor secret.Redactor
	cache    map[claude.Skipped]*cachedSkip
	listID   int
}

// cachedSkip is a diagnosed entry. lastListID detects duplicates without a set for each of the map page's many lists.
type cachedSkip struct {
	claude.Skipped
	lastListID int
}

// NewSkippedEntryLister returns the lister for a launch that skips the entries in skippedAtLaunch.
func NewSkippedEntryLister(files *vfs.Tree, skippedAtLaunch []claude.Skipped) *SkippedEntryLister {
	return &SkippedEntryLister{files: files, atLaunch: skippedAtLaunch, cache: map[claude.Skipped]*cachedSkip{}}
}

// ListStillSkipped returns what is still skipped after a read that skips skippedOnFileRead and loads the paths that
// isLoaded accepts. If isLoaded is nil, it returns what is skipped before any read.
func (l *SkippedEntryLister) ListStillSkipped(skippedOnFileRead []claude.Skipped,
	isLoaded func(path string) bool) []*claude.Skipped {
	l.listID++
	list := make([]*claude.Skipped, 0, len(skippedOnFileRead))
	for _, entries := range [][]claude.Skipped{l.atLaunch, skippedOnFileRead} {
		for _, entry := range entries {
			// After a read, onRead has each scoped rule that does not match.
			if isLoaded != nil && entry.Reason == memory.ReasonOnDemand {
				continue
			}
			cached := l.cache[entry]
			if cached == nil {
				cached = &cachedSkip{Skipped: l.redactAndFlagInvalidPatterns(entry)}
				l.cache[entry] = cached
			}
			if cached.lastListID != l.listID && (cached.IsProblem || isLoaded == nil || !isLoaded(entry.Path)) {
				cached.lastListID, list = l.listID, append(list, &cached.Skipped)
			}
		}
	}
	return list
}

// redactAndFlagInvalidPatterns returns entry with its secrets redacted. A scoped rule becomes a problem if a pattern
// can never match.
func (l *SkippedEntryLister) redactAndFlagInvalidPatterns(entry claude.Skipped) claude.Skipped {
	if entry.Reason == memory.ReasonNoMatch || entry.Reason == memory.ReasonOnDemand {
		if file, err := l.files.Read(entry.Path); err == nil {
			if problems := rules.ParsePaths(file).Problems(); len(problems) > 0 {
				if entry.Reason == memory.ReasonOnDemand {
					entry.Reason = "invalid pattern"
				}
				entry.Reason += ": " + problems[0].Message
				entry.Cause, entry.IsProblem = problems[0].At, true
			}
		}
	}
	if entry.IsProblem { // only problems quote values from the file
		entry.Name = l.redactor.Redact(entry.Name, entry.Cause.File)
		entry.Reason = sanitize.Shorten(l.redactor.Redact(entry.Reason, entry.Cause.File), maxReasonLength)
	}
	return entry
}
