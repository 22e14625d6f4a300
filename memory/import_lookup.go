package memory

import (
	"path"
	"slices"
	"strings"

	"ccfg/core/source"
)

// Import is an @path and its result.
type Import struct {
	At source.Span
	// Target is the imported path, which need not exist.
	Target string
	// Loaded is Target and its transitive imports. If it is empty, Reason may explain why.
	Loaded []*Instruction
	Reason string
	// IsAlreadyLoaded is true if Target is already loaded, so that this import has no effect.
	IsAlreadyLoaded bool
}

// FindImportAt returns the import at a byte offset in the file at realPath. "~" expands to home.
func (s *Inventory) FindImportAt(realPath string, offset int, home string) (Import, bool) {
	e := s.findLoadedFileEntry(realPath)
	if e == nil {
		return Import{}, false
	}
	i := slices.IndexFunc(e.imports, func(ref importRef) bool { return ref.at.ContainsCursor(offset) })
	if i < 0 {
		return Import{}, false
	}
	ref, w := e.imports[i], s.newWalker()
	for importer := e; importer != nil; importer = importer.importer {
		w.seen[importer.file.Path] = true
	}
	w.followImport(e, ref)
	found := Import{At: ref.at, Target: ref.resolveTarget(home)}
	found.IsAlreadyLoaded = slices.ContainsFunc(s.skipped, func(skip skippedFile) bool {
		return skip.ref.at == ref.at && skip.reason == skipAlreadyLoaded
	})
	for _, imported := range w.loaded {
		found.Loaded = append(found.Loaded, imported.toInstruction(nil, e.isNested))
	}
	if found.Loaded == nil {
		found.Reason = w.skipped[0].describeImportSkipReason()
	}
	return found, true
}

// describeImportSkipReason is describeReason for display at the import itself, so it refers to no other position.
func (skip skippedFile) describeImportSkipReason() string {
	switch {
	case skip.reason == skipMissing:
		return "no such file"
	case skip.reason == skipExcluded:
		return "excluded by " + excludesKey
	case skip.reason == skipDenied:
		return "denied by a Read rule"
	case skip.isDirectoryImport():
		return "is a directory"
	}
	reason, _ := skip.describeReason()
	return reason
}

func (s *Inventory) findLoadedFileEntry(realPath string) *fileEntry {
	if i := slices.IndexFunc(s.loaded, func(e *fileEntry) bool { return e.file.Path == realPath }); i >= 0 {
		return s.loaded[i]
	}
	return nil
}

// CompleteImport lists the escaped completions for the import at a byte offset in the file at realPath.
// Directories end in a slash. The returned span is the path segment that they replace.
func (s *Inventory) CompleteImport(realPath string, offset int, home string) (_ source.Span, completions []string) {
	e := s.findLoadedFileEntry(realPath)
	if e == nil {
		return source.Span{}, nil
	}
	rawPath := e.findImportPathAt(offset)
	if rawPath.IsZero() {
		return source.Span{}, nil
	}
	rawDir, _ := path.Split(e.file.Text[rawPath.Start:offset])
	rest, _, _ := strings.Cut(rawPath.Text()[len(rawDir):], "/")
	dir := importRef{at: rawPath, path: strings.ReplaceAll(rawDir, `\ `, " ")}.resolveTarget(home)
	if dir == "" {
		return source.Span{}, nil
	}
	entries, _ := s.tree.ReadDir(dir) // an unreadable directory has no completions
	for _, entry := range entries {
		file, completion := path.Join(dir, entry.Name), strings.ReplaceAll(entry.Name, " ", `\ `)
		if !hasValidPathStart(rawDir + completion) {
			completion = "./" + completion
		}
		switch {
		case entry.Name == ".git", file == realPath:
		case readLeadingWord(completion) != completion || strings.Contains(completion, "#"):
		case s.tree.IsDir(file):
			completions = append(completions, completion+"/")
		case hasTextExtension(file):
			completions = append(completions, completion)
		}
	}
	return rawPath.Sub(len(rawDir), len(rawDir)+len(rest)), completions
}

// findImportPathAt returns the possibly empty word after an @ that contains offset, in text that can have imports.
func (c *parsedFile) findImportPathAt(offset int) source.Span {
	for _, part := range c.parts {
		for _, span := range listSpansScannedForImports(part) {
			if !span.ContainsCursor(offset) {
				continue
			}
			at := strings.LastIndexByte(c.file.Text[:offset], '@')
			if at < span.Start || !isWordStart(span, at) {
				continue
			}
			if end := at + 1 + len(readLeadingWord(c.file.Text[at+1:span.End])); offset <= end {
				word := strings.TrimRight(c.file.Text[at+1:end], trailingPunctuation)
				return c.file.Span(at+1, max(offset, at+1+len(word)))
			}
		}
	}
	return source.Span{}
}
