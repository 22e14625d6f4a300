// Package explain computes what one launch of Claude Code loads, what reading a file adds, and what is skipped.
package explain

import (
	"path"
	"slices"

	"ccfg/core/claude"
	"ccfg/core/sliceutil"
	"ccfg/internal/engine/can"
	"ccfg/internal/engine/project"
	"ccfg/memory"
	"ccfg/settings/permissions"
	"ccfg/skills"
)

// wildcardName represents any file in a directory: only a wildcard pattern matches it.
const wildcardName = "\ufffd"

// Explanation describes a launch and the files that the user asked about.
type Explanation struct {
	*project.Project
	Targets []Target
	// ReadInstructions and ReadSkills are what the targets add together, in order.
	ReadInstructions []*memory.Instruction
	ReadSkills       []*skills.Skill
}

// Target is what reading one file adds to a new session.
type Target struct {
	Path          string
	IsDir, Exists bool
	Instructions  []*memory.Instruction
	Skills        []*skills.Skill
	Skipped       []claude.Skipped
	// Read and Edit are the permission decisions. For a file that does not exist, Edit is that of the Write tool.
	Read, Edit can.Answer
}

// New explains paths, which need not exist. A trailing "/" marks a nonexistent path as a directory.
func New(p *project.Project, paths []string) *Explanation {
	e := &Explanation{Project: p}
	seenPaths, seenSkills := map[string]bool{}, map[string]bool{}
	for _, name := range paths {
		target := newTarget(p, name)
		e.Targets = append(e.Targets, target)
		e.ReadInstructions = appendUnseen(e.ReadInstructions, target.Instructions, seenPaths,
			func(instruction *memory.Instruction) string { return instruction.Path })
		e.ReadSkills = appendUnseen(e.ReadSkills, target.Skills, seenSkills,
			func(skill *skills.Skill) string { return skill.Name })
	}
	return e
}

func newTarget(p *project.Project, filePath string) Target {
	target := Target{Path: path.Clean(filePath)}
	target.Exists = p.Launch.Files.Exists(target.Path)
	target.IsDir = p.Launch.Files.IsDir(target.Path) || !target.Exists && filePath != target.Path
	filePath = target.Path
	editTool := "Write"
	if target.IsDir {
		filePath = path.Join(filePath, wildcardName)
	} else if target.Exists {
		editTool = "Edit"
	}
	context := p.Memory.LoadInstructionsOnRead(filePath)
	activated, inactive := p.Skills.ListSkillsActivatedByRead(filePath)
	target.Instructions, target.Skills = context.Loaded, activated
	target.Skipped = slices.Concat(context.Skipped, inactive)
	target.Read = can.Decide(p, permissions.NewCall("Read", filePath), "")
	target.Edit = can.Decide(p, permissions.NewCall(editTool, filePath), "")
	return target
}

// appendUnseen appends to destination the items whose key is not in seen, and then adds their keys to seen.
// Duplicates within items are kept: one read may send a file twice, because the AGENTS.md plugin does not see what
// rules load.
func appendUnseen[T any](destination, items []T, seen map[string]bool, key func(T) string) []T {
	unseen := sliceutil.Filter(items, func(item T) bool { return !seen[key(item)] })
	for _, item := range unseen {
		seen[key(item)] = true
	}
	return append(destination, unseen...)
}

// ListSkipped returns what is loaded neither at launch nor with any target.
func (e *Explanation) ListSkipped() []*claude.Skipped {
	lister := NewSkippedEntryLister(e.Launch.Files, slices.Concat(e.Memory.AtLaunch.Skipped, e.SkippedAtLaunch()))
	if len(e.Targets) == 0 {
		return lister.ListStillSkipped(nil, nil)
	}
	onRead := slices.Concat(sliceutil.Map(e.Targets, func(target Target) []claude.Skipped { return target.Skipped })...)
	loadedPaths := map[string]bool{}
	for _, instruction := range e.ReadInstructions {
		loadedPaths[instruction.Path] = true
	}
	for _, skill := range e.ReadSkills {
		loadedPaths[skill.Source.Path] = true
	}
	return lister.ListStillSkipped(onRead, func(name string) bool { return loadedPaths[name] })
}
