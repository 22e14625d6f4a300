package staged

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"ccfg/core/check"
	"ccfg/core/vfs"
	"ccfg/internal/engine/lint"
)

// findingKey identifies a finding independently of its line number and of file renames.
type findingKey struct {
	file, fingerprint string
	severity          check.Severity
	// line is the text of the finding's line. It is only a tie-breaker between otherwise equal keys.
	line string
}

// newFindingKeys returns a key for each of the findings in repo, with renames and the symlinks of commitRepo applied.
func newFindingKeys(repo, commitRepo *vfs.Repo, findings []check.Finding, renames map[string]string) []findingKey {
	keys := make([]findingKey, len(findings))
	for i, finding := range findings {
		keys[i] = findingKey{fingerprint: lint.UnredactedFingerprint(finding), severity: finding.Severity}
		if at := finding.At; !at.IsZero() {
			file := vfs.Rel(repo.Root, repo.Resolve(at.Path()))
			keys[i].file = commitRepo.Resolve(commitRepo.Abs(cmp.Or(renames[file], file)))
			keys[i].line = strings.TrimSpace(at.File.LineSpan(at.Line()).Text())
		}
	}
	return keys
}

// findPreexistingIndexes returns the indexes in current that have a match in before. Each key in before matches at most
// once.
func findPreexistingIndexes(current, before []findingKey) []int {
	exact, ignoringLine := map[findingKey]int{}, map[findingKey]int{}
	for _, key := range before {
		exact[key]++
		ignoringLine[key.withoutLine()]++
	}
	var matched, unmatched []int
	for i, key := range current {
		if exact[key] == 0 {
			unmatched = append(unmatched, i)
			continue
		}
		exact[key]--
		ignoringLine[key.withoutLine()]--
		matched = append(matched, i)
	}
	for _, i := range unmatched {
		if key := current[i].withoutLine(); ignoringLine[key] > 0 {
			ignoringLine[key]--
			matched = append(matched, i)
		}
	}
	return matched
}

func (key findingKey) withoutLine() findingKey {
	key.line = ""
	return key
}

// addDirectoryRenames adds each directory that moved as a whole, because a finding can refer to a directory.
func addDirectoryRenames(renames map[string]string, commitRepo *vfs.Repo) map[string]string {
	for _, from := range slices.Sorted(maps.Keys(renames)) {
		for to := renames[from]; path.Base(from) == path.Base(to); {
			if from, to = path.Dir(from), path.Dir(to); commitRepo.Exists(commitRepo.Abs(from)) {
				break
			}
			renames[from] = to
		}
	}
	return renames
}
