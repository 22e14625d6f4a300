package memory

import (
	"path"
	"slices"
	"strings"

	"ccfg/core/vfs"
)

// diagnoseMissingTarget classifies an import that names no file. after is the rest of its line. ok is false for a
// user handle, package or module alias, which most such words are.
func (f *invalidImportFinder) diagnoseMissingTarget(
	rawPath, restOfLine string, isAloneOnLine bool,
) (kind importErrorKind, intendedPath string, ok bool) {
	intendedPath = f.resolvePath(rawPath)
	switch {
	case strings.HasPrefix(rawPath, "~/"), isPlaceholderPath(rawPath):
		return 0, "", false
	case strings.HasPrefix(rawPath, "/"):
		intendedPath = path.Join(f.launch.Root(), rawPath)
		return importWrongBaseDir, intendedPath, isDocumentPath(rawPath) && f.canSuggestAsImportTarget(intendedPath)
	case !f.isWithinBoundaryDir(intendedPath):
		return 0, "", false
	}
	isRelative := strings.HasPrefix(rawPath, "./") || strings.HasPrefix(rawPath, "../")
	hasSlash, extension := strings.Contains(rawPath, "/"), parseExtension(rawPath)
	isPathLike := hasSlash || extension != ""
	if prefix, _, isGlob := strings.Cut(rawPath, "*"); isGlob {
		ok = isDocumentPath(rawPath) || hasSlash && f.tree.IsDir(f.resolvePath(path.Dir(prefix+"*")))
		return importGlob, intendedPath, ok
	}
	if f.tree.IsDir(intendedPath) {
		// @lib/* and @lib/ui may also be aliases of source directories.
		endsInSlash := strings.HasSuffix(rawPath, "/") && !strings.HasPrefix(restOfLine, "*")
		ok = isRelative || endsInSlash || (hasSlash || isAloneOnLine) && f.containsMarkdownFiles(intendedPath)
		return importDirectory, intendedPath, ok
	}
	if other := f.resolveIgnoringCase(intendedPath); isPathLike && other != intendedPath &&
		f.canSuggestAsImportTarget(other) {
		return importWrongCase, other, true
	}
	if f.canSuggestAsImportTarget(intendedPath+".md") && (hasSlash || rawPath == strings.ToUpper(rawPath)) {
		return importMissingExtension, intendedPath + ".md", true
	}
	for _, base := range slices.Backward(vfs.ListPathsBetween(f.launch.Root(), path.Dir(f.dir))) {
		if other := resolvePathFrom(base, rawPath); isPathLike && f.canSuggestAsImportTarget(other) {
			return importWrongBaseDir, other, true
		}
	}
	kind = importMissingFileOrPackage
	if isRelative && extension != "" || extension == "md" {
		kind = importMissingFile
	}
	return kind, intendedPath, isRelative || f.isLikelyFilePath(rawPath)
}

func (r *resolver) containsMarkdownFiles(dir string) bool {
	entries, _ := r.tree.ReadDir(dir) // an unreadable directory counts as empty
	return slices.ContainsFunc(entries, func(e vfs.Entry) bool {
		return parseExtension(e.Name) == "md" && e.Name != "README.md"
	})
}

func (f *invalidImportFinder) isLikelyFilePath(rawPath string) bool {
	first, _, hasSlash := strings.Cut(rawPath, "/")
	ext := parseExtension(rawPath)
	switch {
	case isDocumentPath(rawPath) && ext != "text":
		return true
	case !hasSlash:
		return containsWord("json yaml yml toml", ext)
	case !containsWord(textExtensions, ext):
		return false
	}
	return f.tree.IsDir(f.resolvePath(first)) || f.tree.IsDir(path.Join(f.launch.Root(), first)) ||
		!isWebSourceFile(rawPath) && path.Base(rawPath) != "package.json" && !strings.Contains(rawPath, "tsconfig")
}

// isPlaceholderPath reports whether rawPath only illustrates the syntax of an import.
func isPlaceholderPath(rawPath string) bool {
	stem := strings.ToLower(strings.TrimSuffix(rawPath, path.Ext(rawPath)))
	return strings.ContainsAny(rawPath, "{}[]$") || strings.Contains(rawPath, "...") ||
		strings.Contains(stem, "path/to") || containsWord("file filename path foo xxx", strings.TrimPrefix(stem, "./"))
}

// resolveIgnoringCase returns the existing path that differs from name only in case, or else name.
func (f *invalidImportFinder) resolveIgnoringCase(name string) string {
	if f.tree.Exists(name) || name == path.Dir(name) {
		return name
	}
	dir := f.resolveIgnoringCase(path.Dir(name))
	entries, _ := f.tree.ReadDir(dir) // an unreadable directory counts as empty
	for _, entry := range entries {
		if strings.EqualFold(entry.Name, path.Base(name)) {
			return path.Join(dir, entry.Name)
		}
	}
	return name
}
