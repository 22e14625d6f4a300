package lsp

import (
	"fmt"
	"slices"
	"strings"

	"ccfg/core/check"
	"ccfg/core/sanitize"
	"ccfg/core/schema"
	"ccfg/core/sliceutil"
	"ccfg/core/source"
	"ccfg/core/vfs"
	"ccfg/internal/engine/project"
	"ccfg/memory"
)

const maxListedFiles, maxNameLength = 5, 200

// buildHover describes the import, pattern or key at the cursor, in Markdown that is also readable as plain text.
func (q *documentQuery) buildHover() any {
	for _, explain := range []func() (source.Span, []string){q.buildImportHover, q.buildPathPatternHover,
		q.buildKeyHover} {
		if at, paragraphs := explain(); paragraphs != nil {
			kind := "plaintext"
			if slices.Contains(q.client.TextDocument.Hover.ContentFormat, "markdown") {
				kind = "markdown"
			}
			contents := object{"kind": kind, "value": strings.Join(paragraphs, "\n\n")}
			return object{"range": q.convertSpan(at), "contents": contents}
		}
	}
	return nil
}

func (q *documentQuery) buildImportHover() (source.Span, []string) {
	found, ok := q.Memory().FindImportAt(q.file.Path, q.offset, q.Git.Home)
	switch {
	case !ok, found.Loaded == nil && found.Reason == "" && !found.IsAlreadyLoaded:
		return found.At, nil
	case found.Loaded == nil && !found.IsAlreadyLoaded:
		return found.At, []string{"Not loaded: " + found.Reason + "."}
	}
	var paragraphs []string
	if len(found.Loaded) > 0 {
		paragraphs = append(paragraphs,
			q.formatFileName(found.Loaded[0].Path)+" costs "+formatInstructionsSize(found.Loaded[:1]))
	}
	if len(found.Loaded) > 1 {
		imports := check.FormatCount(len(found.Loaded)-1, "imported file")
		paragraphs = append(paragraphs, "Including "+imports+": "+formatInstructionsSize(found.Loaded))
	}
	if found.IsAlreadyLoaded {
		paragraphs = append(paragraphs, "The file is already loaded, so this import has no effect.")
	}
	return found.At, paragraphs
}

func formatInstructionsSize(files []*memory.Instruction) string {
	size := project.MeasureInstructions(files...)
	return fmt.Sprintf("about %s (%s, %s).", check.FormatCount(size.Tokens, "token"),
		check.FormatCount(size.Lines, "line"), check.FormatCount(size.Characters, "character"))
}

// buildPathPatternHover counts the same files as `ccfg map`: those that git does not ignore.
func (q *documentQuery) buildPathPatternHover() (source.Span, []string) {
	paths, base := q.FindFrontmatterPathGlobs(q.file.Path)
	pattern, ok := paths.FindRawPatternAt(q.offset)
	if !ok {
		return pattern.At, nil
	}
	var matched []string
	combinedCount := 0
	for _, listed := range q.Repo.PathsUnder(base) {
		name := q.Repo.Abs(listed)
		relative, _ := vfs.CutDirPrefix(base, name)
		matchesPattern, matchesCombined := pattern.Standalone.FindMatchingPattern(relative) != nil,
			paths.FindMatchingPattern(relative) != nil
		if !matchesPattern && !matchesCombined || q.Repo.Git.IsIgnored(name) {
			continue
		}
		if matchesPattern {
			matched = append(matched, name)
		}
		if matchesCombined {
			combinedCount++
		}
	}
	verb := " matches "
	if pattern.Negated {
		verb = " excludes "
	}
	paragraphs := []string{q.formatCodeSpan(pattern.At.Text()) + verb + check.FormatCount(len(matched), "file") + "."}
	if len(paths.Patterns) > len(pattern.Standalone.Patterns) {
		paragraphs[0] += " All patterns combined match " + check.FormatCount(combinedCount, "file") + "."
	}
	if matched != nil {
		paragraphs = append(paragraphs, q.formatFileList(matched))
	}
	return pattern.At, paragraphs
}

func (q *documentQuery) formatFileList(names []string) string {
	items := sliceutil.Map(names[:min(len(names), maxListedFiles)], q.formatFileName)
	if len(names) > maxListedFiles {
		items = append(items, "and "+check.FormatNumber(len(names)-maxListedFiles)+" more")
	}
	return "- " + strings.Join(items, "\n- ")
}

func (q *documentQuery) buildKeyHover() (source.Span, []string) {
	node, context, _ := q.locateCursor()
	field := node.Field(context.Word.Text())
	if field == nil || !context.Key {
		return context.Word, nil
	}
	paragraphs := []string{q.formatCodeSpan(field.Name)}
	if field.Schema != nil {
		paragraphs[0] += ": " + field.Schema.String()
	}
	if field.Summary != "" {
		paragraphs = append(paragraphs, field.Summary+".")
	}
	if field.Traits&schema.Ineffective != 0 {
		paragraphs = append(paragraphs, "Claude Code ignores this key in this file.")
	}
	return context.Word, paragraphs
}

func (q *documentQuery) formatFileName(name string) string {
	return q.formatCodeSpan(vfs.Rel(q.Repo.Root, name))
}

// formatCodeSpan redacts, truncates and escapes text, and returns it in a Markdown code span.
func (q *documentQuery) formatCodeSpan(text string) string {
	return sanitize.FormatCodeSpan(sanitize.EscapeControlRunes(sanitize.Shorten(q.redactor.Redact(text, q.file),
		maxNameLength)))
}
