package rules

import (
	"iter"
	"path"
	"sort"
	"strings"
	"sync"
	"unicode"

	"ccfg/core/parallel"
	"ccfg/core/vfs"
)

const (
	// linearScanLimit is the number of files up to which matching each is faster than using the index.
	linearScanLimit = 128
	// substringSearchLimit is the number of paths up to which a substring search is faster than building the index.
	substringSearchLimit = 20_000
	// wildcards are the characters that end the literal text of a pattern.
	wildcards = `*?[\`
)

// fileIndex finds the files that a pattern may match by looking up its segments.
type fileIndex struct {
	repo *vfs.Repo
	// dirNames and fileNames are built on first use.
	dirNames, fileNames func() *baseNameIndex
	listings            parallel.Memo[treeNode, map[string][]treeNode]
	// firstMatches caches one match per base directory and pattern, because rules often share patterns.
	firstMatches parallel.Memo[[2]string, string]
}

// baseNameIndex indexes the base names of either files or directories.
type baseNameIndex struct {
	// paths each end in one of the names.
	paths []string
	// dirFiles contains the files of each directory. It is nil for file names, which are in the order of Repo.Paths.
	dirFiles pathRanges
	// bigramMasks contains the bigram mask of each name, which quickly excludes most of them.
	bigramMasks []uint64
	bySegment   parallel.Memo[string, pathRanges]
}

// pathRanges are index ranges in the sorted Repo.Paths.
type pathRanges []pathRange

type pathRange struct{ start, end int }

func (r pathRanges) countFiles() (count int) {
	for _, files := range r {
		count += files.end - files.start
	}
	return count
}

func newFileIndex(repo *vfs.Repo) *fileIndex {
	return &fileIndex{
		repo:      repo,
		dirNames:  sync.OnceValue(func() *baseNameIndex { return indexDirNames(repo.Paths) }),
		fileNames: sync.OnceValue(func() *baseNameIndex { return newBaseNameIndex(repo.Paths, nil) }),
	}
}

func newBaseNameIndex(paths []string, dirFiles pathRanges) *baseNameIndex {
	masks := make([]uint64, len(paths))
	for i, relativePath := range paths {
		masks[i] = computeBigramMask(relativePath)
	}
	return &baseNameIndex{paths: paths, dirFiles: dirFiles, bigramMasks: masks}
}

func indexDirNames(paths []string) *baseNameIndex {
	var dirs []string
	var dirFiles pathRanges
	var walk func(parent treeNode)
	walk = func(parent treeNode) {
		for name, child := range iterateChildNodesByName(paths, parent) {
			if dir, isDir := strings.CutSuffix(name, "/"); isDir {
				dirs, dirFiles = append(dirs, dir), append(dirFiles, child.files)
				walk(child)
			}
		}
	}
	walk(treeNode{files: pathRange{0, len(paths)}})
	return newBaseNameIndex(dirs, dirFiles)
}

// iterateChildNodesByName yields the direct children of parent by name. Directory names end in a slash.
func iterateChildNodesByName(paths []string, parent treeNode) iter.Seq2[string, treeNode] {
	return func(yield func(string, treeNode) bool) {
		offset, end := parent.prefixLength, parent.files.end
		for i := parent.files.start; i < end; {
			name, files := paths[i][offset:], pathRange{i, i + 1}
			if slash := strings.IndexByte(name, '/'); slash >= 0 {
				name = name[:slash+1]
				isPastChild := func(k int) bool { return !strings.HasPrefix(paths[i+k][offset:], name) }
				files.end = i + sort.Search(end-i, isPastChild)
			}
			if i = files.end; !yield(name, treeNode{files, offset + len(name)}) {
				return
			}
		}
	}
}

// computeBigramMask sets one bit for each pair of adjacent bytes in the base name of relativePath, ignoring ASCII case.
// A name cannot contain a string if it lacks one of the bits of that string.
func computeBigramMask(relativePath string) (bits uint64) {
	const caseBit = 0x20
	for i := len(relativePath) - 1; i > 0 && relativePath[i-1] != '/'; i-- {
		bits |= 1 << (((relativePath[i-1]|caseBit)*11 + (relativePath[i] | caseBit)) % 64)
	}
	return bits
}

// findFilesBySegment returns the files in or below the names that segment, one segment of a pattern, matches.
func (n *baseNameIndex) findFilesBySegment(segment string) pathRanges {
	return n.bySegment.Get(segment, func() (found pathRanges) {
		pattern := compileGitignoreLine("/" + segment)
		var required uint64
		beforeClasses := segment[:strings.IndexAny(segment+"[", `[\`)]
		endsLiteral := func(r rune) bool { return r == '*' || r == '?' || r == ' ' || r > unicode.MaxASCII }
		for literal := range strings.FieldsFuncSeq(beforeClasses, endsLiteral) {
			required |= computeBigramMask(literal)
		}
		for i, mask := range n.bigramMasks {
			switch {
			case mask&required != required, !pattern.MatchesName(strings.ToLower(path.Base(n.paths[i]))):
			case n.dirFiles == nil:
				found = append(found, pathRange{i, i + 1})
			default:
				found = append(found, n.dirFiles[i])
			}
		}
		return found
	})
}

// treeNode is a file or directory. prefixLength is the length of its path, including a directory's trailing slash.
type treeNode struct {
	files        pathRange
	prefixLength int
}

// findFilesUnder returns the files at or below relativePath, which is compared case-insensitively.
func (index *fileIndex) findFilesUnder(from treeNode, relativePath string) (found pathRanges) {
	if relativePath == "" {
		return pathRanges{from.files}
	}
	first, rest, _ := strings.Cut(relativePath, "/")
	for _, child := range index.listChildren(from)[strings.ToLower(first)] {
		found = append(found, index.findFilesUnder(child, rest)...)
	}
	return found
}

// listChildren returns the children of parent, keyed by lowercase name. A file has none.
func (index *fileIndex) listChildren(parent treeNode) map[string][]treeNode {
	return index.listings.Get(parent, func() map[string][]treeNode {
		byName := map[string][]treeNode{}
		for name, child := range iterateChildNodesByName(index.repo.Paths, parent) {
			key := strings.ToLower(strings.TrimSuffix(name, "/"))
			byName[key] = append(byName[key], child)
		}
		delete(byName, "")
		return byName
	})
}
