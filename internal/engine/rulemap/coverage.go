package rulemap

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"ccfg/core/check"
	"ccfg/core/sliceutil"
	"ccfg/core/suggest"
	"ccfg/core/vfs"
	"ccfg/memory"
)

// Coverage lists the files for which one instruction file is loaded.
type Coverage struct {
	Path     string
	AtLaunch bool
	Files    []string
}

// FindInstructionCoverage returns the coverage of the instruction file at absolutePath or, if there is none, of the
// only one whose path ends in pathSuffix. The ".md" extension of pathSuffix is optional.
func (m *Map) FindInstructionCoverage(absolutePath, pathSuffix string) (Coverage, error) {
	launchPaths := sliceutil.Map(m.Launch, func(i *memory.Instruction) string { return i.Source.Path })
	readPaths := sliceutil.Map(m.Sources, func(source *Source) string { return source.Path })
	found, err := m.selectInstructionPath(slices.Concat(m.UnusedRules, launchPaths, readPaths), absolutePath,
		pathSuffix)
	coverage := Coverage{Path: found, AtLaunch: slices.Contains(launchPaths, found)}
	for _, file := range m.Files {
		if coverage.AtLaunch || file.LoadedOnRead.Contains(found) {
			coverage.Files = append(coverage.Files, m.Repo.Abs(file.Path))
		}
	}
	return coverage, err
}

func (m *Map) selectInstructionPath(candidates []string, absolutePath, pathSuffix string) (string, error) {
	var matches, names []string
	for _, candidate := range candidates {
		if m.Repo.Resolve(candidate) == m.Repo.Resolve(absolutePath) {
			return candidate, nil
		}
		if strings.HasSuffix(strings.TrimSuffix(candidate, ".md"), "/"+strings.TrimSuffix(pathSuffix, ".md")) {
			matches = append(matches, vfs.Rel(m.Dir, candidate))
		}
		names = append(names, strings.TrimSuffix(path.Base(candidate), ".md"))
	}
	switch len(matches) {
	case 0:
		name := strings.TrimSuffix(path.Base(absolutePath), ".md")
		help := suggest.FormatSuggestionOr(name, names, "`ccfg map` lists them")
		return "", errors.New("unknown rule or instruction file " + check.Quote(pathSuffix) + "; " + help)
	case 1:
		return path.Join(m.Dir, matches[0]), nil
	}
	return "", fmt.Errorf("%s is ambiguous; use %s", check.Quote(pathSuffix), check.FormatList(matches, "or"))
}
