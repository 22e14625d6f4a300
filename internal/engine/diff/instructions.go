package diff

import (
	"maps"
	"slices"

	"ccfg/core/check"
	"ccfg/core/source"
	"ccfg/core/vfs"
	"ccfg/internal/engine/capability"
	"ccfg/internal/engine/project"
	"ccfg/internal/engine/rulemap"
	"ccfg/memory"
)

// loadState describes when an instruction file loads. The zero value means never.
type loadState struct {
	*memory.Instruction
	atLaunch  bool
	fileCount int
}

func indexLoadStatesByPath(m *rulemap.Map) map[string]loadState {
	all := map[string]loadState{}
	for _, source := range m.Sources {
		all[source.Path] = loadState{Instruction: source.Instruction, fileCount: source.Files}
	}
	for _, instruction := range m.Launch {
		all[instruction.Path] = loadState{Instruction: instruction, atLaunch: true}
	}
	return all
}

func (s loadState) countTokens() int { return project.MeasureInstructions(s.Instruction).Tokens }

func formatTokenDelta(tokens int) string {
	switch {
	case tokens == 0:
		return ""
	case tokens > 0:
		return " (+" + check.FormatCount(tokens, "token") + ")"
	}
	return " (-" + check.FormatCount(-tokens, "token") + ")"
}

func compareInstructions(before, after *rulemap.Map) []Change {
	oldStates, newStates := indexLoadStatesByPath(before), indexLoadStatesByPath(after)
	moved := findMovedInstructions(oldStates, newStates)
	deltas := computeCoverageDeltas(before, after, moved)
	for from, to := range moved {
		oldStates[to] = oldStates[from]
		delete(oldStates, from)
	}
	names := slices.AppendSeq(slices.Collect(maps.Keys(oldStates)), maps.Keys(newStates))
	slices.Sort(names)
	var changes []Change
	addChange := func(effect capability.Direction, template, name string) {
		changes = append(changes, newFileChange(effect, template, vfs.Rel(after.Dir, name), source.NewPathSpan(name)))
	}
	for _, name := range slices.Compact(names) {
		isUnused := slices.Contains(after.UnusedRules, name)
		for _, template := range describeInstructionChange(oldStates[name], newStates[name], deltas[name], isUnused) {
			addChange(capability.Context, template, name)
		}
	}
	for _, name := range after.UnusedRules {
		if oldStates[name].Instruction == nil && !slices.Contains(before.UnusedRules, name) {
			addChange(capability.Other, "the new rule $name loads for no file", name)
		}
	}
	return changes
}

// findMovedInstructions maps each file that stops loading to one with the same text that starts loading.
func findMovedInstructions(oldStates, newStates map[string]loadState) map[string]string {
	newPathByText, moved := map[string]string{}, map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(newStates)) {
		if oldStates[name].Instruction == nil {
			newPathByText[collapseWhitespace(newStates[name].Text)] = name
		}
	}
	for _, name := range slices.Sorted(maps.Keys(oldStates)) {
		if newStates[name].Instruction != nil {
			continue
		}
		if text := collapseWhitespace(oldStates[name].Text); newPathByText[text] != "" {
			moved[name], newPathByText[text] = newPathByText[text], ""
		}
	}
	return moved
}

// describeInstructionChange returns message templates. isUnused is true for a rule that now matches no file.
func describeInstructionChange(older, newer loadState, delta coverageDelta, isUnused bool) (messages []string) {
	newFileCount := check.FormatCount(newer.fileCount, "file")
	switch {
	case newer.atLaunch && !older.atLaunch:
		return []string{"$name now loads on every launch" + formatTokenDelta(newer.countTokens())}
	case older.Instruction == nil:
		return []string{"$name now loads for " + newFileCount + formatTokenDelta(newer.countTokens())}
	case newer.Instruction == nil && older.atLaunch:
		return []string{"$name no longer loads" + formatTokenDelta(-older.countTokens())}
	case newer.Instruction == nil && isUnused && delta.lost > 0:
		return []string{"$name " + delta.String() + ", and now matches none"}
	case newer.Instruction == nil:
		return []string{"$name no longer loads; it applied to " + check.FormatCount(older.fileCount, "file")}
	case older.atLaunch && !newer.atLaunch:
		savedTokens := formatTokenDelta(-older.countTokens())
		messages = []string{"$name now loads for " + newFileCount + " instead of at launch" + savedTokens}
	case delta.lost > 0 || delta.gained > 0:
		messages = []string{"$name " + delta.String()}
	}
	if !isEqualIgnoringWhitespace(older.Text, newer.Text) {
		messages = append(messages, "$name is modified"+formatTokenDelta(newer.countTokens()-older.countTokens()))
	}
	return messages
}
