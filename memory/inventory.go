package memory

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"

	"ccfg/core/claude"
	"ccfg/core/parallel"
	"ccfg/core/sliceutil"
	"ccfg/core/source"
	"ccfg/core/vfs"
	"ccfg/settings"
)

// Inventory contains every instruction file of a repository.
type Inventory struct {
	// Sources includes rules and imported files.
	Sources []*source.File
	// Settings is every settings file of the repository, including nested ones. The caller sets it.
	Settings []*settings.File

	*resolver
	repo *vfs.Repo
	// allEntries has each loaded file once for each walker that loaded it.
	allEntries []*fileEntry
	// These contain each file or import once, as the first walker recorded it.
	loaded         []*fileEntry
	skipped        []skippedFile
	invalidImports []invalidImport
	// isLoaded is indexed by real path.
	isLoaded map[string]bool
	// shadowingFile is the file that disables the AGENTS.md fallback at launch, or "".
	shadowingFile string
	// nestedDirs lists the subdirectories that have instructions.
	nestedDirs, misnamedPaths []string
	// uniquePathByBaseName maps a base name to its relative path, or to "" if several paths have it.
	uniquePathByBaseName func() map[string]string
}

// Scan reads the instruction files of repo. launch starts at its root, and layers are the settings of launch.
func Scan(repo *vfs.Repo, launch *claude.Launch, layers *settings.Layers) *Inventory {
	s := &Inventory{resolver: newResolver(launch, layers), repo: repo, isLoaded: map[string]bool{}}
	s.classifyPath = repo.ClassifyPath
	s.uniquePathByBaseName = sync.OnceValue(s.indexUniquePathsByBaseName)
	s.collectDirsAndMisnamedPaths()
	launchWalker := s.walkFilesLoadedAtLaunch()
	s.shadowingFile = launchWalker.shadowingFile
	nestedWalkers := parallel.Map(s.nestedDirs, func(dir string) *walker {
		w := s.newWalker()
		shadowingFile := cmp.Or(w.loadNestedDir(dir), s.shadowingFile)
		w.loaded = append(w.loaded, w.loadAgentsFiles(s.newWalker(), dir, shadowingFile, nil)...)
		return w
	})
	s.mergeWalkerResults(append([]*walker{launchWalker}, nestedWalkers...))
	return s
}

// collectDirsAndMisnamedPaths fills in nestedDirs and misnamedPaths from the paths of the repository.
func (s *Inventory) collectDirsAndMisnamedPaths() {
	addCandidate := func(name string) {
		base := path.Base(name)
		if suggestPathForMisnamedFile(name) != "" {
			s.misnamedPaths = append(s.misnamedPaths, name)
		} else if base == claudeFile || base == localFile || base == agentsFile {
			s.nestedDirs = append(s.nestedDirs, findInstructionScopeDir(name))
		}
	}
	for name := range s.repo.SelectPaths(hasInstructionLikeName) {
		addCandidate(name)
	}
	for _, name := range s.repo.ExplicitPaths {
		addCandidate(name)
		if isRuleFile(name) {
			s.nestedDirs = append(s.nestedDirs, findRuleOrInstructionScopeDir(name))
		}
	}
	for _, claudeDir := range s.repo.ClaudeDirs() {
		s.nestedDirs = append(s.nestedDirs, path.Dir(claudeDir))
	}
	slices.Sort(s.nestedDirs)
	slices.Sort(s.misnamedPaths)
	s.misnamedPaths = slices.Compact(s.misnamedPaths)
	s.nestedDirs = slices.DeleteFunc(slices.Compact(s.nestedDirs), func(dir string) bool {
		return !slices.Contains(s.listDirsBelowLaunchDir(dir), dir)
	})
}

func (s *Inventory) indexUniquePathsByBaseName() map[string]string {
	index := make(map[string]string, len(s.repo.Paths))
	for _, relativePath := range s.repo.Paths {
		base := path.Base(relativePath)
		if _, isDuplicate := index[base]; isDuplicate {
			relativePath = ""
		}
		index[base] = relativePath
	}
	return index
}

// hasInstructionLikeName is a fast prefilter, because it runs on every path of the repository.
func hasInstructionLikeName(relativePath string) bool {
	switch relativePath[len(relativePath)-1] {
	case 'd', 'D', 'l', 'L', 't', 'n': // as in .md, .local, .txt and .markdown
	default:
		return false
	}
	base := strings.TrimPrefix(relativePath[strings.LastIndexByte(relativePath, '/')+1:], ".")
	return len(base) > 5 && (strings.EqualFold(base[:5], "claud") || strings.EqualFold(base[:5], "agent"))
}

// mergeWalkerResults deduplicates the results of walkers, the first of which is that of the launch.
// Only allEntries includes auto memory, which Claude writes and is not checked.
func (s *Inventory) mergeWalkerResults(walkers []*walker) {
	type key struct {
		name string
		at   source.Span
	}
	seen := map[key]bool{}
	markSeen := func(name string, at source.Span) bool {
		isNew := !seen[key{name, at}]
		seen[key{name, at}] = true
		return isNew
	}
	invalidImports := parallel.Map(walkers, (*walker).listInvalidImports)
	for i, w := range walkers {
		for _, e := range sliceutil.Filter(w.loaded, func(e *fileEntry) bool { return e.path != "" }) {
			s.allEntries = append(s.allEntries, e)
			if e.kind != KindMemory && !s.isLoaded[e.file.Path] {
				s.isLoaded[e.file.Path] = true
				s.loaded, s.Sources = append(s.loaded, e), append(s.Sources, e.file)
			}
		}
		for _, skip := range w.skipped {
			isLoadedElsewhere := skip.reason == skipTooDeep && w.seen[skip.file.Path]
			if skip.kind != KindMemory && !isLoadedElsewhere && markSeen(skip.rawPath, skip.ref.at) {
				s.skipped = append(s.skipped, skip)
			}
		}
		for _, invalid := range invalidImports[i] {
			loadsAtLaunch := invalid.isMalformed() && walkers[0].seen[s.tree.Resolve(invalid.intendedPath)]
			if !loadsAtLaunch && markSeen("", invalid.at) {
				s.invalidImports = append(s.invalidImports, invalid)
			}
		}
	}
}
