package diff

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"ccfg/core/check"
	"ccfg/core/vfs"
	"ccfg/internal/engine/rulemap"
	"ccfg/memory"
)

// coverageDelta counts the files that an instruction starts or stops applying to, excluding added and deleted files.
type coverageDelta struct{ gained, lost, renamed int }

func (d coverageDelta) String() string {
	text := "lost " + check.FormatCount(d.lost, "file")
	if d.lost == 0 {
		text = "gained " + check.FormatCount(d.gained, "file")
	} else if d.gained > 0 {
		text = "gained " + check.FormatNumber(d.gained) + " and " + text
	}
	if d.renamed == d.gained+d.lost {
		text += " in a rename"
	}
	return text
}

// instructionSetTransition is the instructions that reading one file loads in each of the two states.
type instructionSetTransition struct {
	before, after *rulemap.InstructionSet
	renamed       bool
}

func computeCoverageDeltas(before, after *rulemap.Map, newPathByOldPath map[string]string) map[string]coverageDelta {
	deltas := map[string]coverageDelta{}
	for step, count := range countFilesByTransition(before, after) {
		signs := map[string]int{}
		for _, instruction := range step.before.Instructions {
			signs[cmp.Or(newPathByOldPath[instruction.Path], instruction.Path)]--
		}
		for _, instruction := range step.after.Instructions {
			signs[instruction.Path]++
		}
		for name, sign := range signs {
			delta := deltas[name]
			delta.gained, delta.lost = delta.gained+max(sign, 0)*count, delta.lost+max(-sign, 0)*count
			if step.renamed && sign != 0 {
				delta.renamed += count
			}
			deltas[name] = delta
		}
	}
	return deltas
}

// countFilesByTransition counts the files with each transition by merging the two sorted file lists.
func countFilesByTransition(before, after *rulemap.Map) map[instructionSetTransition]int {
	counts := map[instructionSetTransition]int{}
	var deleted, added []rulemap.File
	old, current := before.Files, after.Files
	for len(old) > 0 || len(current) > 0 {
		switch {
		case len(current) == 0 || len(old) > 0 && old[0].Path < current[0].Path:
			deleted, old = append(deleted, old[0]), old[1:]
		case len(old) == 0 || current[0].Path < old[0].Path:
			added, current = append(added, current[0]), current[1:]
		default:
			counts[instructionSetTransition{old[0].LoadedOnRead, current[0].LoadedOnRead, false}]++
			old, current = old[1:], current[1:]
		}
	}
	isSameFile := func(from, to rulemap.File) bool {
		return hasSameInstructions(from.LoadedOnRead, to.LoadedOnRead) ||
			haveSimilarContent(before.Repo, from.Path, after.Repo, to.Path)
	}
	// Renames are detected by name and content, because git does not track the added files yet.
	pathKeys := []func(string) string{
		newPathSuffixKeyFunc(4), newPathSuffixKeyFunc(3), newPathSuffixKeyFunc(2), path.Base, trimExtensions,
	}
	for _, pathKey := range pathKeys {
		candidatesByKey := map[string][]*rulemap.File{}
		for i, file := range added {
			candidatesByKey[pathKey(file.Path)] = append(candidatesByKey[pathKey(file.Path)], &added[i])
		}
		deleted = slices.DeleteFunc(deleted, func(from rulemap.File) bool {
			key := pathKey(from.Path)
			queue := candidatesByKey[key]
			for i, to := range queue[:min(len(queue), maxRenameCandidates)] {
				if isSameFile(from, *to) {
					counts[instructionSetTransition{from.LoadedOnRead, to.LoadedOnRead, true}]++
					to.Path, queue[i], candidatesByKey[key] = "", queue[0], queue[1:]
					return true
				}
			}
			return false
		})
		added = slices.DeleteFunc(added, func(file rulemap.File) bool { return file.Path == "" })
	}
	return counts
}

// maxRenameCandidates limits the added files with a similar name that are compared with one deleted file.
const maxRenameCandidates = 8

// hasSameInstructions reports whether a and b are equal, in which case a rename between them has no effect.
func hasSameInstructions(a, b *rulemap.InstructionSet) bool {
	hasSamePath := func(x, y *memory.Instruction) bool { return x.Path == y.Path }
	return slices.EqualFunc(a.Instructions, b.Instructions, hasSamePath)
}

// haveSimilarContent reports whether two files share half the lines of the longer one, or one cannot be read.
func haveSimilarContent(before *vfs.Repo, beforePath string, after *vfs.Repo, afterPath string) bool {
	if before.IsContentUnavailable(before.Abs(beforePath)) || after.IsContentUnavailable(after.Abs(afterPath)) {
		return true
	}
	old, oldErr := before.Read(before.Abs(beforePath))
	current, currentErr := after.Read(after.Abs(afterPath))
	if oldErr != nil || currentErr != nil || old.Text == current.Text {
		return true
	}
	unmatched, oldLines, newLines, shared := map[string]int{}, 0, 0, 0
	for line := range strings.Lines(old.Text) {
		unmatched[strings.TrimSpace(line)]++
		oldLines++
	}
	for line := range strings.Lines(current.Text) {
		if line = strings.TrimSpace(line); unmatched[line] > 0 {
			unmatched[line]--
			shared++
		}
		newLines++
	}
	return 2*shared >= max(oldLines, newLines)
}

func newPathSuffixKeyFunc(segmentCount int) func(string) string {
	return func(name string) string {
		segments := strings.Split(name, "/")
		return strings.Join(segments[max(len(segments)-segmentCount, 0):], "/")
	}
}

func trimExtensions(name string) string {
	dir, base := path.Split(name)
	stem, _, _ := strings.Cut(base, ".")
	return dir + cmp.Or(stem, base)
}
