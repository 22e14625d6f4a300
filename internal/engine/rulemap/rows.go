package rulemap

import (
	"cmp"
	"slices"
	"strings"
)

// Row is all the files that load the same instructions.
type Row struct {
	*InstructionSet
	Files []string
	// Groups covers Files with the fewest possible paths, largest group first.
	Groups []PathGroup
}

// PathGroup is a file, or a directory whose files are all in one row. The Path of a directory ends in "/".
type PathGroup struct {
	Path      string
	FileCount int
}

// GroupFilesByInstructions groups the files by the instructions that they load, in descending order of token count.
func (m *Map) GroupFilesByInstructions() []*Row {
	var rows []*Row
	rowBySet, rowByPaths := map[*InstructionSet]*Row{}, map[string]*Row{}
	for _, file := range m.Files {
		if rowBySet[file.LoadedOnRead] != nil {
			continue
		}
		key := ""
		for _, instruction := range file.LoadedOnRead.Instructions {
			key += instruction.Path + "\x00"
		}
		if rowByPaths[key] == nil {
			rowByPaths[key] = &Row{InstructionSet: file.LoadedOnRead}
			rows = append(rows, rowByPaths[key])
		}
		rowBySet[file.LoadedOnRead] = rowByPaths[key]
	}
	m.addFilesToRows(rowBySet)
	for _, row := range rows {
		slices.SortStableFunc(row.Groups, func(a, b PathGroup) int { return b.FileCount - a.FileCount })
	}
	slices.SortStableFunc(rows, func(a, b *Row) int {
		return cmp.Or(b.Size.Tokens-a.Size.Tokens, len(b.Files)-len(a.Files))
	})
	return rows
}

// addFilesToRows splits m.Files into runs that belong to one row. A run covers a whole directory if the files just
// before and after the run are outside that directory.
func (m *Map) addFilesToRows(rowBySet map[*InstructionSet]*Row) {
	pathAt := func(i int) string {
		if i < 0 || i == len(m.Files) {
			return ""
		}
		return m.Files[i].Path
	}
	for start, end := 0, 0; start < len(m.Files); start = end {
		row := rowBySet[m.Files[start].LoadedOnRead]
		for end < len(m.Files) && rowBySet[m.Files[end].LoadedOnRead] == row {
			end++
		}
		for _, file := range m.Files[start:end] {
			row.Files = append(row.Files, file.Path)
			groupPath := findOutermostUnsharedDir(file.Path, pathAt(start-1), pathAt(end))
			if last := len(row.Groups) - 1; last >= 0 && row.Groups[last].Path == groupPath {
				row.Groups[last].FileCount++
			} else {
				row.Groups = append(row.Groups, PathGroup{groupPath, 1})
			}
		}
	}
}

// findOutermostUnsharedDir returns the highest ancestor of filePath that contains neither previousPath nor nextPath.
// If there is none, it returns filePath.
func findOutermostUnsharedDir(filePath, previousPath, nextPath string) string {
	for i := range len(filePath) {
		dir := filePath[:i+1]
		if filePath[i] == '/' && !strings.HasPrefix(previousPath, dir) && !strings.HasPrefix(nextPath, dir) {
			return dir
		}
	}
	return filePath
}
