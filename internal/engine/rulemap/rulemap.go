// Package rulemap computes which instructions are loaded for each file of a repository.
//
// New builds the Map, and Map.Rows groups its files.
package rulemap

import (
	"path"
	"slices"
	"strings"

	"ccfg/core/parallel"
	"ccfg/core/vfs"
	"ccfg/internal/engine/project"
	"ccfg/memory"
	"ccfg/rules"
)

// Map records what reading each file under the launch directory adds to the launch.
type Map struct {
	Repo *vfs.Repo
	// Dir is the launch directory.
	Dir     string
	Session *memory.Session
	// Launch lists the instructions that are loaded at launch.
	Launch []*memory.Instruction
	// Files is sorted by path.
	Files []File
	// Sources lists the instructions that are loaded on some read, sorted by path.
	Sources []*Source
	// UnusedRules lists the paths of the rules that are loaded neither at launch nor on any read.
	UnusedRules []string
}

// File is a file that git does not ignore. Path is relative to the repository root.
type File struct {
	Path         string
	LoadedOnRead *InstructionSet
}

// InstructionSet is what a read adds. Files that load the same instructions for the same reasons share one.
type InstructionSet struct {
	Instructions []*memory.Instruction
	Size         project.Size
}

// Source is an instruction file that is loaded on a read, with the number of files that load it.
type Source struct {
	*memory.Instruction
	Files int
}

// batchSize is the number of files in one parallel task.
const batchSize = 512

// New maps every file under dir, which is the launch directory of session.
func New(repo *vfs.Repo, dir string, session *memory.Session) *Map {
	return (&Map{Dir: dir}).RebuildForRepo(repo, session)
}

// RebuildForRepo returns the map of repo, which must have the same instructions as m.Repo. It reuses the entries of
// m.Files.
func (m *Map) RebuildForRepo(repo *vfs.Repo, session *memory.Session) *Map {
	result := &Map{Repo: repo, Dir: m.Dir, Session: session, Launch: session.AtLaunch.Loaded}
	var sets parallel.Memo[string, *InstructionSet]
	batches := slices.Collect(slices.Chunk(repo.PathsUnder(m.Dir), batchSize))
	mapBatch := func(paths []string) []File { return result.mapFilesToInstructionSets(paths, m.Files, &sets) }
	result.Files = slices.Concat(parallel.Map(batches, mapBatch)...)
	result.countFilesPerInstruction()
	result.collectUnusedRules()
	return result
}

// BinarySearchFiles does a binary search for name in files, which must be sorted by path.
func BinarySearchFiles(files []File, name string) (index int, found bool) {
	return slices.BinarySearchFunc(files, name, func(file File, name string) int {
		return strings.Compare(file.Path, name)
	})
}

// mapFilesToInstructionSets returns a File for each path that git does not ignore. Adjacent paths usually share a
// directory and a set.
func (m *Map) mapFilesToInstructionSets(sortedPaths []string, cachedFiles []File,
	sets *parallel.Memo[string, *InstructionSet]) []File {
	files := make([]File, 0, len(sortedPaths))
	var currentDir string
	var load func(name string) []*memory.Instruction
	var set *InstructionSet
	for _, relative := range sortedPaths {
		if index, found := BinarySearchFiles(cachedFiles, relative); found {
			files = append(files, cachedFiles[index])
			continue
		}
		name := m.Repo.Abs(relative)
		if !m.Repo.Git.IsTracked(name) && m.Repo.Git.IsIgnored(name) { // IsTracked is much cheaper
			continue
		}
		if dir := path.Dir(name); dir != currentDir {
			currentDir, load = dir, m.Session.GetCachedDirectory(dir).NewInstructionLoader()
		}
		if added := load(name); set == nil || !slices.Equal(added, set.Instructions) {
			set = sets.Get(buildInstructionSetKey(added), func() *InstructionSet {
				return &InstructionSet{added, project.MeasureInstructions(added...)}
			})
		}
		files = append(files, File{relative, set})
	}
	return files
}

func buildInstructionSetKey(instructions []*memory.Instruction) string {
	var key strings.Builder
	for _, instruction := range instructions {
		key.WriteString(instruction.Path + "\x00")
		if instruction.Pattern != nil {
			key.WriteString(instruction.Pattern.Text + "\x00")
		}
	}
	return key.String()
}

func (m *Map) countFilesPerInstruction() {
	fileCounts := map[*InstructionSet]int{}
	var sets []*InstructionSet
	for _, file := range m.Files {
		if fileCounts[file.LoadedOnRead]++; fileCounts[file.LoadedOnRead] == 1 {
			sets = append(sets, file.LoadedOnRead)
		}
	}
	byPath := map[string]*Source{}
	for _, set := range sets {
		for _, instruction := range set.Instructions {
			if byPath[instruction.Path] == nil {
				byPath[instruction.Path] = &Source{Instruction: instruction}
				m.Sources = append(m.Sources, byPath[instruction.Path])
			}
			byPath[instruction.Path].Files += fileCounts[set]
		}
	}
	slices.SortFunc(m.Sources, func(a, b *Source) int { return strings.Compare(a.Path, b.Path) })
}

func (m *Map) collectUnusedRules() {
	loadedPaths := map[string]bool{}
	for _, instruction := range m.Launch {
		loadedPaths[m.Repo.Resolve(path.Join("/", instruction.Path))] = true
	}
	for _, source := range m.Sources {
		loadedPaths[m.Repo.Resolve(source.Path)] = true
	}
	for _, claudeDir := range m.Repo.ClaudeDirs() {
		if parent := path.Dir(claudeDir); vfs.IsWithin(m.Dir, parent) || vfs.IsWithin(parent, m.Dir) {
			m.UnusedRules = append(m.UnusedRules, rules.ListRuleFiles(m.Repo.Tree, path.Join(claudeDir, "rules"))...)
		}
	}
	isLoaded := func(name string) bool { return loadedPaths[m.Repo.Resolve(name)] }
	m.UnusedRules = slices.DeleteFunc(m.UnusedRules, isLoaded)
}

// Contains reports whether the set includes the instruction file at instructionPath.
func (s *InstructionSet) Contains(instructionPath string) bool {
	return slices.ContainsFunc(s.Instructions, func(i *memory.Instruction) bool { return i.Path == instructionPath })
}
