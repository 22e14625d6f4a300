package memory

import (
	"errors"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"ccfg/core/claude"
	"ccfg/core/secret"
	"ccfg/core/source"
	"ccfg/core/syntax/markdown"
	"ccfg/core/vfs"
)

type importErrorKind int

// The kinds up to importMissingExtension name no file. The others are malformed: they name one, but are not imports.
const (
	importMissingFile importErrorKind = iota
	// importMissingFileOrPackage is importMissingFile for a path that might be the name of a package.
	importMissingFileOrPackage
	importDirectory
	importGlob
	importURL
	importWindowsPath
	importWrongCase
	importWrongBaseDir
	importMissingExtension

	importNoSpaceBefore
	importTrailingPunctuation
	importInHTMLBlock
	importInLinkTarget
	importUnsupportedSyntax
	importUnescapedSpace
	importBackslash
	importInvalidFirstCharacter
	importSplitByMarkup
)

// invalidImport is an @path that is clearly intended as an import and loads nothing.
type invalidImport struct {
	kind importErrorKind
	// at covers the @ and the path as the author intended it.
	at source.Span
	// intendedPath is the file to load. For the kinds before importWrongCase, no such file exists.
	intendedPath string
	// part contains at.
	part markdown.Part
}

func (invalid invalidImport) isMalformed() bool { return invalid.kind > importMissingExtension }

func (invalid invalidImport) isMissingSeparator() bool {
	return invalid.kind == importNoSpaceBefore || invalid.kind == importTrailingPunctuation
}

func (invalid invalidImport) describeReason() string {
	switch {
	case invalid.isMalformed(), invalid.kind == importWindowsPath:
		return "not parsed as an import at"
	case invalid.kind == importDirectory:
		return "is a directory; imported at"
	case invalid.kind == importURL:
		return "not fetched; imported at"
	}
	return "no such file; imported at"
}

// listInvalidImports omits a malformed import whose target is loaded in another way.
func (w *walker) listInvalidImports() (invalidImports []invalidImport) {
	for _, e := range w.loaded {
		invalidImports = append(invalidImports, w.findInvalidImports(e.parsedFile)...)
	}
	return slices.DeleteFunc(invalidImports, func(invalid invalidImport) bool {
		return invalid.isMalformed() && w.hasSeen(w.tree.Resolve(invalid.intendedPath))
	})
}

func (r *resolver) findInvalidImports(parsed *parsedFile) []invalidImport {
	if len(parsed.parts)+len(parsed.links) == 0 || !isDocumentPath(parsed.file.Path) {
		return nil
	}
	return r.invalidImportCache.Get(parsed, func() []invalidImport {
		f := invalidImportFinder{resolver: r, dir: path.Dir(parsed.file.Path), imports: map[int]importRef{}}
		for _, ref := range parsed.imports {
			f.imports[ref.at.Start] = ref
		}
		for _, part := range parsed.parts {
			if part.Kind == markdown.PlainText || part.Kind == markdown.HTMLBlock && !isUnclosedComment(part) {
				f.collectInvalidImportsInPart(part)
			}
		}
		for _, link := range parsed.links {
			if rawPath, ok := strings.CutPrefix(link.Target, "@"); ok && f.isLoadablePath(rawPath) {
				target := path.Join(f.dir, rawPath)
				f.found = append(f.found, invalidImport{kind: importInLinkTarget, at: link.At, intendedPath: target})
			}
		}
		return f.found
	})
}

// invalidImportFinder finds the invalid imports of one file in dir.
type invalidImportFinder struct {
	*resolver
	dir string
	// imports is indexed by the offset of the @.
	imports       map[int]importRef
	examinedCount int
	found         []invalidImport
}

// importsExistingFileAt reports whether the @ at atSignOffset imports an existing file, whether or not that file loads.
func (f *invalidImportFinder) importsExistingFileAt(atSignOffset int) bool {
	ref, isImport := f.imports[atSignOffset]
	if !isImport {
		return false
	}
	target := ref.resolveTarget(f.launch.Home)
	return f.isWithinBoundaryDir(target) && f.tree.Exists(target) && !f.tree.IsDir(target)
}

func (f *invalidImportFinder) collectInvalidImportsInPart(part markdown.Part) {
	for _, span := range splitAroundComments(part.Span) {
		for start := range findAtSigns(span) {
			if f.importsExistingFileAt(start) || !canStartImport(span, start) || isInsideImportPath(span, start) {
				continue
			}
			if f.examinedCount++; f.examinedCount > maxImportRefs {
				return
			}
			if invalid, ok := f.diagnoseIntendedImportAt(part, span, start); ok {
				invalid.part = part
				f.found = append(f.found, invalid)
			}
		}
	}
}

// canStartImport is true for an @ after whitespace or punctuation, and false in an email address, version or code.
func canStartImport(span source.Span, atSignOffset int) bool {
	before, _ := utf8.DecodeLastRuneInString(span.File.Text[span.Start:atSignOffset])
	isNonASCII := before > unicode.MaxASCII && before != utf8.RuneError
	return isWordStart(span, atSignOffset) || strings.ContainsRune(`([{"':|>,;=`, before) || isNonASCII
}

// diagnoseIntendedImportAt reports whether the @ at atSignOffset, which loads nothing, is intended as an import.
func (f *invalidImportFinder) diagnoseIntendedImportAt(part markdown.Part, span source.Span,
	atSignOffset int) (invalidImport,
	bool) {
	const maxPath = 300
	text := span.File.Text
	line := cutBeforeAny(text[atSignOffset+1:min(atSignOffset+1+maxPath, len(text))], "\r\n")
	if isPathTooLong(readLeadingWord(line)) {
		return invalidImport{}, false
	}
	at := func(rawPath string) source.Span { return span.File.Span(atSignOffset, atSignOffset+1+len(rawPath)) }

	afterSpace := isWordStart(span, atSignOffset)
	if afterSpace {
		if kind, rawPath, intendedPath := f.parseURLOrUnsupportedImport(line); rawPath != "" {
			return invalidImport{kind: kind, at: at(rawPath), intendedPath: intendedPath}, true
		}
	}
	for _, rawPath := range listPathLikePrefixes(line) {
		if f.isLoadablePath(rawPath) && (afterSpace || strings.ContainsAny(rawPath, "./")) {
			kind := classifyMalformedImport(part, span, at(rawPath))
			return invalidImport{kind: kind, at: at(rawPath), intendedPath: f.resolvePath(rawPath)}, true
		}
	}
	rawPath := extractPathLikePrefix(line)
	if ref, ok := f.imports[atSignOffset]; ok && len(ref.at.Text()) <= len(rawPath) &&
		!strings.ContainsAny(rawPath, "*_\\") {
		rawPath = ref.at.Text()[1:]
	}
	if !afterSpace || isNonCommentHTMLBlock(part) || !hasValidPathStart(rawPath) {
		return invalidImport{}, false
	}
	after := line[min(len(rawPath), len(line)):]
	isAloneOnLine := trimSpace(after) == "" && (atSignOffset == 0 || text[atSignOffset-1] == '\n')
	kind, intendedPath, ok := f.diagnoseMissingTarget(rawPath, after, isAloneOnLine)
	return invalidImport{kind: kind, at: at(rawPath), intendedPath: intendedPath}, ok
}

// parseURLOrUnsupportedImport parses line, the text after an @, as anything but a plain path. rawPath is "" if that
// fails.
func (f *invalidImportFinder) parseURLOrUnsupportedImport(line string) (kind importErrorKind, rawPath,
	intendedPath string) {
	if rawPath, intendedPath := f.parseUnsupportedImportSyntax(line); intendedPath != "" {
		return importUnsupportedSyntax, rawPath, intendedPath
	}
	switch address := strings.TrimRight(readLeadingWord(line), trailingPunctuation); {
	case isMarkdownURL(address):
		return importURL, address, ""
	case hasDrivePrefix(line) && line[2] == '\\':
		return importWindowsPath, line[:2] + extractPathLikePrefix(line[2:]), ""
	}
	return 0, "", ""
}

func isMarkdownURL(address string) bool {
	isURL := strings.HasPrefix(address, "https://") || strings.HasPrefix(address, "http://")
	return isURL && parseExtension(address) == "md"
}

// extractPathLikePrefix returns the prefix of line that a human would read as a path.
func extractPathLikePrefix(line string) string {
	for i, r := range line {
		escapedSpace := r == ' ' && i > 0 && line[i-1] == '\\'
		isWidePunctuation := r > unicode.MaxASCII && (unicode.IsPunct(r) || unicode.IsSymbol(r))
		if source.IsSpace(r) && !escapedSpace || strings.ContainsRune("#\"'`<>|:;,)", r) || isWidePunctuation {
			line = line[:i]
			break
		}
	}
	return strings.TrimRight(line, trailingPunctuation+`*_~\`)
}

func (f *invalidImportFinder) resolvePath(rawPath string) string {
	return resolvePathFrom(f.dir, rawPath)
}

func resolvePathFrom(dir, rawPath string) string {
	if strings.Contains(rawPath, `\`) {
		rawPath = strings.NewReplacer(`\ `, " ", `\_`, "_", `\`, "/").Replace(rawPath)
	}
	return vfs.Abs(dir, rawPath)
}

// isWithinBoundaryDir reports whether filePath resolves to a path inside launch.BoundaryDir.
func (f *invalidImportFinder) isWithinBoundaryDir(filePath string) bool {
	_, err := f.resolveRealPath(filePath, claude.Project)
	return !errors.Is(err, errOutsideBoundary)
}

func (f *invalidImportFinder) canSuggestAsImportTarget(filePath string) bool {
	return f.tree.IsFile(filePath) && f.isWithinBoundaryDir(filePath) && !secret.IsSecretsFile(filePath)
}

// isLoadablePath reports whether importing rawPath would load a file.
func (f *invalidImportFinder) isLoadablePath(rawPath string) bool {
	return rawPath != "" && hasTextExtension(rawPath) && f.canSuggestAsImportTarget(f.resolvePath(rawPath))
}
