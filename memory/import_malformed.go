package memory

import (
	"strings"

	"ccfg/core/source"
	"ccfg/core/syntax/markdown"
)

// parseUnsupportedImportSyntax parses another language's import syntax, such as @import "a.md", @<a.md> or @$ROOT/a.md.
// It returns the source text after the @ and the file that it names, or "" if that file does not exist.
func (f *invalidImportFinder) parseUnsupportedImportSyntax(line string) (rawPath, intendedPath string) {
	rest, dir := line, f.dir
	for _, keyword := range []string{"import ", "import: ", "include ", "include: ", "file:", " "} {
		if after, found := strings.CutPrefix(line, keyword); found {
			rest = after
		}
	}
	closer := ""
	if i := strings.IndexAny(`"'<({`, rest[:min(1, len(rest))]); i >= 0 {
		rest, closer = rest[1:], `"'>)}`[i:i+1]
	}
	variable, after, _ := strings.Cut(rest, "/")
	if strings.HasPrefix(variable, "$") && strings.HasSuffix(strings.Trim(variable, "}"), "PROJECT_DIR") {
		rest, dir = after, f.launch.Root()
	}
	name := extractPathLikePrefix(rest)
	isWrapped := rest != line && strings.HasPrefix(rest[len(name):], closer)
	isIntended := strings.HasPrefix(line, "import") || isDocumentPath(name)
	if intendedPath = resolvePathFrom(dir, name); !isWrapped || !isIntended || !f.isLoadablePath(intendedPath) {
		return "", ""
	}
	return line[:len(line)-len(rest)+len(name)+len(closer)], intendedPath
}

// listPathLikePrefixes lists the prefixes of line that may be a path: the first word, and longer ones with spaces.
func listPathLikePrefixes(line string) []string {
	const maxSpaces = 4
	found := []string{extractPathLikePrefix(line)}
	for end := len(found[0]); len(found) <= maxSpaces && end > 0 && strings.HasPrefix(line[end:], " "); {
		next := extractPathLikePrefix(line[end+1:])
		if end += 1 + len(next); next == "" {
			break
		}
		found = append(found, line[:end])
	}
	return found
}

// classifyMalformedImport returns why the text in importSpan is not an import, although it names an existing file.
func classifyMalformedImport(part markdown.Part, enclosingSpan, importSpan source.Span) importErrorKind {
	rawPath := strings.ReplaceAll(importSpan.Text()[1:], `\ `, "_")
	switch {
	case isNonCommentHTMLBlock(part):
		return importInHTMLBlock
	case !isWordStart(enclosingSpan, importSpan.Start):
		return importNoSpaceBefore
	case strings.Contains(rawPath, `\`) && !strings.Contains(rawPath, `\_`):
		return importBackslash
	case importSpan.End > enclosingSpan.End:
		return importSplitByMarkup
	case strings.Contains(rawPath, " "):
		return importUnescapedSpace
	case !hasValidPathStart(rawPath):
		return importInvalidFirstCharacter
	}
	return importTrailingPunctuation
}
