package github

import (
	"path"
	"strconv"
	"strings"
)

// pullRequestDiff maps a file and a new-side line number to the code on that line. Only these lines accept a comment.
type pullRequestDiff map[string]map[int]string

type changedFile struct {
	Filename string
	// Patch is missing for binary and very large files.
	Patch string
}

func newPullRequestDiff(files []changedFile) pullRequestDiff {
	d := pullRequestDiff{}
	for _, file := range files {
		d[file.Filename] = parseNewSideDiffLines(file.Patch)
	}
	return d
}

// parseNewSideDiffLines returns the added and context lines of a patch.
func parseNewSideDiffLines(patch string) map[int]string {
	lines, number := map[int]string{}, 0
	for line := range strings.Lines(patch) {
		switch {
		case strings.HasPrefix(line, "@@"):
			_, rest, _ := strings.Cut(line, " +")
			number, _ = strconv.Atoi(rest[:len(rest)-len(strings.TrimLeft(rest, "0123456789"))])
		case number > 0 && line[0] != '-' && line[0] != '\\':
			lines[number] = strings.TrimSpace(line[1:])
			number++
		}
	}
	return lines
}

// resolveFileName returns the changed file that file refers to. The model may have copied it from a diff header.
func (d pullRequestDiff) resolveFileName(file string) string {
	clean := path.Clean(strings.ReplaceAll(file, `\`, "/"))
	for _, candidate := range []string{file, clean, strings.TrimPrefix(clean, "b/"), strings.TrimPrefix(clean, "a/")} {
		if d[candidate] != nil {
			return candidate
		}
	}
	return file
}
