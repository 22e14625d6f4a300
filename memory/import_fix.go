package memory

import (
	"path"
	"slices"
	"strings"

	"ccfg/core/check"
	"ccfg/core/sliceutil"
	"ccfg/core/suggest"
	"ccfg/core/syntax/markdown"
	"ccfg/core/vfs"
	"ccfg/rules"
)

// formatSimilarFileHelp returns help that names a similar file in the same directory, or the only file with that name.
func (s *Inventory) formatSimilarFileHelp(invalid invalidImport) string {
	dir, base := path.Dir(invalid.intendedPath), path.Base(invalid.intendedPath)
	entries, _ := s.tree.ReadDir(dir) // a missing directory yields no suggestion
	names := sliceutil.Map(entries, func(e vfs.Entry) string { return e.Name })
	if closest, ok := suggest.FindClosest(base, names); ok {
		invalid.intendedPath = path.Join(dir, closest)
	} else if only := s.uniquePathByBaseName()[base]; only != "" {
		invalid.intendedPath = s.repo.Abs(only)
	} else {
		return "correct the path, which is relative to this file, or remove the @"
	}
	return suggest.DidYouMean(formatCorrectedImport(invalid))
}

// formatCorrectedImport returns the import that loads invalid.intendedPath.
func formatCorrectedImport(invalid invalidImport) string {
	rawPath := invalid.at.Text()[1:]
	if !invalid.isMissingSeparator() || strings.ContainsAny(rawPath, `\ `) {
		rawPath = strings.ReplaceAll(vfs.Rel(path.Dir(invalid.at.Path()), invalid.intendedPath), " ", `\ `)
	}
	if !hasValidPathStart(rawPath) {
		rawPath = "./" + rawPath
	}
	return "@" + rawPath
}

// suggestImportFix rewrites the import and adds missing spaces around it. fix is nil if the result would not load.
func (s *Inventory) suggestImportFix(invalid invalidImport) (help string, fix *check.Fix) {
	text, span := formatCorrectedImport(invalid), invalid.part.Span
	hasMarkup := strings.Contains(text, "__") || strings.ContainsAny(text, "*#`[<")
	if span.IsZero() || invalid.at.End > span.End || !hasTextExtension(invalid.intendedPath) || hasMarkup {
		return "write " + check.Quote(text) + " between spaces", nil
	}
	help = "write " + check.Quote(text)
	after := span.File.Text[invalid.at.End:span.End]
	trailing, _, _ := strings.Cut(readLeadingWord(after), "#")
	if !isWordStart(span, invalid.at.Start) {
		text, help = " "+text, "put a space before the @"
	}
	isMarkdown := parseExtension(invalid.intendedPath) == "md"
	if trailing != "" && (!isMarkdown || strings.Trim(trailing, trailingPunctuation) != "") {
		text += " "
		if invalid.isMissingSeparator() {
			help = "write " + check.Quote(strings.TrimSpace(text)) + " between spaces"
		}
	}
	if s.wouldFixBypassPathsCondition(invalid) {
		return help, nil
	}
	return help, check.NewReplaceFix(help, invalid.at, text)
}

// wouldFixBypassPathsCondition reports whether fixing the import would bypass the "paths" of the importer or the
// target.
func (s *Inventory) wouldFixBypassPathsCondition(invalid invalidImport) bool {
	target, err := s.tree.Read(s.tree.Resolve(invalid.intendedPath))
	return err != nil || rules.ParsePaths(target) != nil || rules.ParsePaths(invalid.at.File) != nil
}

// buildEndHTMLBlockFix inserts a blank line that ends the HTML block, if the import is otherwise valid and starts a
// line.
func (s *Inventory) buildEndHTMLBlockFix(invalid invalidImport) *check.Fix {
	file := invalid.at.File
	line := file.LineSpan(invalid.at.Line())
	ref, ok := parseImportAt(line, invalid.at.Start)
	if !ok || ref.at != invalid.at || line.Start != invalid.at.Start ||
		invalid.part.Nested || canSpanBlankLines(invalid.part) || s.wouldFixBypassPathsCondition(invalid) {
		return nil
	}
	return check.NewReplaceFix("add a blank line", line.EmptyAtStart(), file.LineEnding())
}

func canSpanBlankLines(block markdown.Part) bool {
	opening := strings.ToLower(trimSpace(block.Text()))
	tags := []string{"<pre", "<script", "<style", "<textarea", "<?", "<!"}
	return slices.ContainsFunc(tags, func(tag string) bool { return strings.HasPrefix(opening, tag) })
}
