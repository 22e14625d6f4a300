package mappage

import (
	"strings"

	"ccfg/core/sanitize"
)

// fileTree stores files and directories in parallel arrays, each after its parent. Index 0 is the launch directory.
type fileTree struct {
	Names   []string `json:"names"`
	Parents []int    `json:"parents"`
	// Reads has an index into pageData.Reads for a file, and noIndex for a directory.
	Reads []int `json:"reads"`

	dirIndexes map[string]int
}

const noIndex = -1

func newFileTree(rootName string) *fileTree {
	return &fileTree{[]string{rootName}, []int{noIndex}, []int{noIndex}, map[string]int{"": 0}}
}

// addPath adds a path that is relative to the launch directory, with its missing ancestors, and returns its index.
func (t *fileTree) addPath(relativePath string, loadStepIndex int) int {
	slash := strings.LastIndexByte(relativePath, '/')
	dir := relativePath[:max(slash, 0)]
	parent, found := t.dirIndexes[dir]
	if !found {
		parent = t.addPath(dir, noIndex)
		t.dirIndexes[dir] = parent
	}
	t.Names = append(t.Names, sanitize.RedactAndEscapeLine(relativePath[slash+1:]))
	t.Parents, t.Reads = append(t.Parents, parent), append(t.Reads, loadStepIndex)
	return len(t.Names) - 1
}
