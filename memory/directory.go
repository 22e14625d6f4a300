package memory

import (
	"io/fs"
	"path"
	"slices"

	"ccfg/core/claude"
	"ccfg/core/vfs"
	"ccfg/rules"
)

// Directory resolves reads of the files directly in one directory, and computes their shared state once.
type Directory struct {
	session *Session
	dir     string
	plan    *onReadLoadPlan
	// candidates is plan.entries without the conditional rules that cannot match in or below dir.
	candidates []*fileEntry
	// isAlwaysAccessible is true if dir is in a working directory and contains no symlink.
	isAlwaysAccessible bool
}

// GetCachedDirectory returns the Directory for dir, which need not exist. Use it to resolve many files.
func (s *Session) GetCachedDirectory(dir string) *Directory {
	return s.directories.Get(dir, func() *Directory {
		d := &Directory{session: s, dir: dir, plan: s.getCachedLoadPlan(dir)}
		listing, err := s.tree.ReadDir(dir)
		d.isAlwaysAccessible = err == nil && s.canLoadInstructionsOnRead(dir) &&
			!slices.ContainsFunc(listing, isSymlinkEntry)
		// Starting from the parent's candidates avoids work proportional to rules times directories.
		d.candidates = d.plan.entries
		if below, _ := vfs.CutDirPrefix(d.plan.dir, dir); below != "" {
			d.candidates = s.GetCachedDirectory(path.Dir(dir)).candidates
		}
		if slices.ContainsFunc(d.candidates, d.isRuleUnmatchableInDir) {
			d.candidates = slices.Clone(slices.DeleteFunc(slices.Clone(d.candidates), d.isRuleUnmatchableInDir))
		}
		return d
	})
}

func isSymlinkEntry(e vfs.Entry) bool { return e.Type&fs.ModeSymlink != 0 }

func (d *Directory) isRuleUnmatchableInDir(e *fileEntry) bool {
	if e.isUnconditional() {
		return false
	}
	relative, below := vfs.CutDirPrefix(e.patternBaseDir, d.dir)
	return !below || !e.paths.MayMatchBelow(relative)
}

// LoadInstructionsOnRead returns what reading filePath adds to a new session. The file need not exist.
func (s *Session) LoadInstructionsOnRead(filePath string) Context {
	d := s.GetCachedDirectory(path.Dir(filePath))
	loaded := d.NewInstructionLoader()(filePath)
	return Context{loaded, d.ListFilesSkippedOnRead(filePath, loaded)}
}

func (d *Directory) canLoadInstructionsOnRead(readPath string) bool {
	return d.isAlwaysAccessible || d.session.canLoadInstructionsOnRead(readPath)
}

// entryMatcher is an entry that may load for a file of one directory. match is nil if it loads for all of them.
type entryMatcher struct {
	*fileEntry
	match func(name string) *rules.Pattern
}

func (d *Directory) buildInstructionMatchers() (matchers []entryMatcher) {
	for _, e := range d.candidates {
		relative, _ := vfs.CutDirPrefix(e.patternBaseDir, d.dir)
		if e.isUnconditional() {
			matchers = append(matchers, entryMatcher{fileEntry: e})
		} else if match := e.paths.MatcherForDir(relative); match != nil {
			matchers = append(matchers, entryMatcher{e, match})
		}
	}
	return matchers
}

// NewInstructionLoader returns a function that lists the instructions that reading a file in the directory loads; reuse
// it for all those files. A file that is loaded in the same way yields the same *Instruction each time.
func (d *Directory) NewInstructionLoader() func(name string) []*Instruction {
	matchers := d.buildInstructionMatchers()
	return func(name string) (loaded []*Instruction) {
		if !d.canLoadInstructionsOnRead(name) {
			return nil
		}
		base := path.Base(name)
		for _, m := range matchers {
			var pattern *rules.Pattern
			if m.match != nil {
				pattern = m.match(base)
			}
			if (m.match == nil || pattern != nil) && m.path != name {
				key := instructionKey{m.path, m.scope, pattern, m.ref.at, m.depth}
				build := func() *Instruction { return m.toInstruction(pattern, true) }
				loaded = append(loaded, d.session.instructions.Get(key, build))
			}
		}
		return loaded
	}
}

// SkipCacheKey identifies the result of ListFilesSkippedOnRead for given loaded instructions, so that callers
// can cache it.
type SkipCacheKey struct {
	plan *onReadLoadPlan
	// instructionPath is the file that is read, if it is itself an instruction file.
	instructionPath string
}

// SkippedFilesCacheKey returns the key for readPath in the directory.
func (d *Directory) SkippedFilesCacheKey(readPath string) SkipCacheKey {
	switch {
	case !d.canLoadInstructionsOnRead(readPath):
		return SkipCacheKey{}
	case d.plan.entryPaths()[readPath]:
		return SkipCacheKey{d.plan, readPath}
	}
	return SkipCacheKey{plan: d.plan}
}

// ListFilesSkippedOnRead returns what reading readPath skips, given the instructions that it loaded.
func (d *Directory) ListFilesSkippedOnRead(readPath string, loaded []*Instruction) []claude.Skipped {
	if !d.canLoadInstructionsOnRead(readPath) {
		return nil
	}
	planSkipped := d.plan.listSkipped()
	skipped := append(make([]claude.Skipped, 0, len(planSkipped)+len(d.plan.entries)), planSkipped...)
	for _, e := range d.plan.entries {
		if len(loaded) > 0 && loaded[0].Path == e.path {
			loaded = loaded[1:]
		} else if e.path != readPath {
			skipped = append(skipped, claude.Skipped{Kind: e.kind, Path: e.path, Reason: ReasonNoMatch})
		}
	}
	return skipped
}
