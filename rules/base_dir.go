package rules

import (
	"iter"
	"slices"
	"strings"

	"ccfg/core/syntax/gitignore"
	"ccfg/core/vfs"
)

// baseDir is the subtree to which a rule's patterns are relative. Its methods return paths relative to base.
type baseDir struct {
	*fileIndex
	base string
	// prefix is base relative to the repository root, with a trailing slash, or "" for the root.
	prefix string
}

func (index *fileIndex) newBaseDir(base string) *baseDir {
	prefix, _ := vfs.CutDirPrefix(index.repo.Root, base)
	if prefix != "" {
		prefix += "/"
	}
	return &baseDir{index, base, prefix}
}

// findMatches yields the files that the gitignore line matches, possibly with duplicates. A leading "!" is ignored.
func (b *baseDir) findMatches(gitignoreLine string) iter.Seq[string] {
	list := gitignore.List{compileGitignoreLine(gitignoreLine)}
	list[0].Negated = false
	gitignoreLine = strings.TrimRight(strings.TrimPrefix(gitignoreLine, "!"), " ")
	return func(yield func(string) bool) {
		if list[0].Error != gitignore.Valid {
			return
		}
		// scan yields the matches among every step-th file whose path contains substring. It returns false to stop.
		scan := func(files pathRange, step int, substring string) bool {
			for i := files.start; i < files.end; i += step {
				if !strings.Contains(b.repo.Paths[i], substring) {
					continue
				}
				name, ok := strings.CutPrefix(b.repo.Paths[i], b.prefix)
				if ok && list.MatchingPatternIndex(name) >= 0 && !yield(name) {
					return false
				}
			}
			return true
		}
		start := ""
		if list[0].Anchored {
			start = getLiteralDirPrefix(gitignoreLine)
		}
		candidates := b.findFilesUnder(treeNode{files: pathRange{0, len(b.repo.Paths)}}, b.prefix+start)
		if count := candidates.countFiles(); count > linearScanLimit {
			// Most callers need one file, which sampling or a substring search nearly always finds without an index.
			literal := findLongestLiteral(strings.TrimPrefix(gitignoreLine, start))
			shouldSearch := len(literal) >= 2 && count <= substringSearchLimit
			if !scan(candidates[0], count/linearScanLimit, literal) ||
				shouldSearch && !scan(candidates[0], 1, literal) {
				return
			}
			candidates = b.narrowCandidateFiles(candidates, gitignoreLine)
		}
		for _, files := range candidates {
			if !scan(files, 1, "") {
				return
			}
		}
	}
}

// narrowCandidateFiles returns the files that match the most selective segment of gitignoreLine, or best if that is
// smaller. Directory names are searched first because they are faster to list.
func (index *fileIndex) narrowCandidateFiles(candidates pathRanges, gitignoreLine string) pathRanges {
	segments := strings.Split(gitignoreLine, "/")
	for i, segment := range segments {
		if candidates.countFiles() <= linearScanLimit || strings.Trim(segment, "*") == "" {
			continue
		}
		found := index.dirNames().findFilesBySegment(segment)
		if i == len(segments)-1 {
			found = slices.Concat(found, index.fileNames().findFilesBySegment(segment))
		}
		if found.countFiles() < candidates.countFiles() {
			candidates = found
		}
	}
	return candidates
}

// findFirstMatch returns a file that the gitignore line matches, or "".
func (b *baseDir) findFirstMatch(gitignoreLine string) string {
	return b.firstMatches.Get([2]string{b.prefix, gitignoreLine}, func() string {
		for name := range b.findMatches(gitignoreLine) {
			return name
		}
		return ""
	})
}

// findFileInNestedDirNamed returns a file in a directory called dirName that is not at the top level, or "".
func (b *baseDir) findFileInNestedDirNamed(dirName string) string {
	deeper := gitignore.List{compileGitignoreLine("*/**/" + dirName + "/")}
	for _, files := range b.dirNames().findFilesBySegment(dirName) {
		relativePath, ok := strings.CutPrefix(b.repo.Paths[files.start], b.prefix)
		if ok && deeper.MatchingPatternIndex(relativePath) >= 0 {
			return relativePath
		}
	}
	return ""
}

// getLiteralDirPrefix returns the segments of a line that come before any wildcard.
func getLiteralDirPrefix(gitignoreLine string) string {
	if i := strings.IndexAny(gitignoreLine, wildcards); i >= 0 {
		gitignoreLine = gitignoreLine[:strings.LastIndexByte(gitignoreLine[:i], '/')+1]
	}
	return strings.Trim(gitignoreLine, "/")
}

// findLongestLiteral returns the longest text between the wildcards of a line.
func findLongestLiteral(gitignoreLine string) (longest string) {
	for text := range strings.FieldsFuncSeq(gitignoreLine, func(r rune) bool {
		return strings.ContainsRune(wildcards+"]", r)
	}) {
		if text = strings.Trim(text, "/"); len(text) > len(longest) {
			longest = text
		}
	}
	return longest
}
