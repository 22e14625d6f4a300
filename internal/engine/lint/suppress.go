package lint

import (
	"slices"
	"strings"
	"sync"

	"ccfg/core/check"
	"ccfg/core/parallel"
	"ccfg/core/sliceutil"
	"ccfg/core/source"
	"ccfg/core/suggest"
)

// suppression is one check ID in a comment or in .ccfg.yaml.
type suppression struct {
	checkID string
	at      source.Span
	// text must be a substring of the finding's source text.
	text string
	// misplacementHelp is set if Claude Code would load the comment at its current position.
	misplacementHelp string
	used             bool
}

// suppressionKey is the scope of a suppression. Line 0 means the whole file.
type suppressionKey struct {
	path, check string
	line        int
}

type suppressionIndex struct {
	all   []*suppression
	byKey map[suppressionKey][]*suppression
	// checkIDs avoids an initialization cycle: the catalog contains the check that reads it.
	checkIDs func() []string
}

// loadSuppressions indexes the suppressions of .ccfg.yaml and the comments in files, whose elements may be nil.
func loadSuppressions(m *Model, files []*source.File) *suppressionIndex {
	s := &suppressionIndex{byKey: map[suppressionKey][]*suppression{}, checkIDs: sync.OnceValue(CheckIDs)}
	for _, entry := range m.Config.Suppressions {
		key := suppressionKey{entry.Path, entry.Check, 0}
		s.add(key, &suppression{checkID: entry.Check, at: entry.At, text: entry.Text})
	}
	skillPaths := sync.OnceValue(func() map[string]bool {
		paths := map[string]bool{}
		for _, file := range m.Skills().Sources {
			paths[file.Path] = true
		}
		return paths
	})
	files = slices.DeleteFunc(files, func(file *source.File) bool { return file == nil })
	files = sliceutil.DistinctFunc(files, func(file *source.File) string { return file.Path })
	// Skills can be megabytes of text, so the search is parallel.
	for i, isCandidate := range parallel.Map(files, mayContainSuppressionComment) {
		if isCandidate {
			s.parseComments(files[i], skillPaths()[files[i].Path])
		}
	}
	return s
}

// listFilesAllowingSuppressions returns the files that are searched for unused suppression comments.
func (m *Model) listFilesAllowingSuppressions() []*source.File {
	workflows := sliceutil.Map(m.Repo.PathsUnder(m.Repo.Abs(".github/workflows")), func(name string) *source.File {
		file, _ := m.Repo.Read(m.Repo.Abs(name))
		return file
	})
	return slices.Concat(m.Skills().Sources, m.Memory().Sources, workflows)
}

// listFindingFiles returns the file of each finding, or nil. It reads the text that a file-level finding lacks.
func (m *Model) listFindingFiles(findings []check.Finding) []*source.File {
	return sliceutil.Map(findings, func(finding check.Finding) *source.File {
		file, name := finding.At.File, finding.At.Path()
		if file != nil && file.Text == "" && m.Repo.Resolve(name) == name { // a symlink has no comments of its own
			file, _ = m.Repo.Read(name)
		}
		return file
	})
}

func (s *suppressionIndex) add(key suppressionKey, entry *suppression) {
	s.all = append(s.all, entry)
	if entry.misplacementHelp == "" {
		s.byKey[key] = append(s.byKey[key], entry)
	}
}

// suppress reports whether finding is suppressed, and marks each matching suppression as used.
func (s *suppressionIndex) suppress(finding check.Finding) (isSuppressed bool) {
	if len(s.byKey) == 0 {
		return false
	}
	for _, line := range []int{finding.At.Line(), 0} {
		for _, entry := range s.byKey[suppressionKey{finding.At.Path(), finding.Check, line}] {
			if strings.Contains(finding.At.Text(), entry.text) {
				entry.used, isSuppressed = true, true
			}
		}
	}
	return isSuppressed
}

const unusedSuppressionID = "unused-suppression"

var suppressionChecks = []Check{{
	ID:       unusedSuppressionID,
	Severity: check.Warning,
	Summary:  "A suppression matches no finding",
	Doc: "A suppression that remains after its finding is fixed would hide the next real one. " +
		"A comment is valid only where Claude Code does not send it to the model: on its own line in frontmatter " +
		"or a workflow, or at the start of a line in the body of a CLAUDE.md or a rule.",
	Bad: check.NewExample("CLAUDE.md", "<!-- ccfg-ignore broken-import -->\nRun `make test`.\n"),
	Good: check.NewExample("CLAUDE.md",
		"<!-- ccfg-ignore broken-import: `make docs` writes it -->\nSee @docs/api.md\n"),
	Run: func(m *Model, report check.Report) {
		for _, entry := range m.suppressions.all {
			if !entry.used {
				message, help := entry.explainUnused(m.suppressions.checkIDs())
				report(check.Finding{At: entry.at, Message: message, Help: help})
			}
		}
	},
}}

func (s *suppression) explainUnused(checkIDs []string) (message, help string) {
	switch {
	case s.checkID == "":
		return "suppression comment has no check ID, so it has no effect",
			"add the check ID from the end of the finding, without brackets and before any colon"
	case !slices.Contains(checkIDs, s.checkID):
		return "unknown check " + check.Quote(s.checkID) + ", so the suppression has no effect",
			suggest.FormatSuggestionOr(s.checkID, checkIDs, "run `ccfg checks` for a list; put a reason after a colon")
	case s.misplacementHelp != "":
		return "suppression comment is ignored, because at this position it can change what Claude Code loads",
			s.misplacementHelp
	}
	return "no " + check.Quote(s.checkID) + " finding to suppress here", "remove the suppression"
}
