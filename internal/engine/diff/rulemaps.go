package diff

import (
	"slices"

	"ccfg/core/parallel"
	"ccfg/internal/engine/rulemap"
	"ccfg/memory"
	"ccfg/settings"
)

// buildRuleMaps maps files to instructions in both states, which is most of the cost of a comparison. If reads load
// the same instructions in both, it builds one map; if the file lists are equal too, the maps contain only the launch.
func buildRuleMaps(states []repoState) (before, after *rulemap.Map) {
	older, newer := states[0], states[1]
	switch {
	case !haveSameRuleMapInputs(states):
		maps := parallel.Map(states, repoState.buildFullRuleMap)
		return maps[0], maps[1]
	case slices.Equal(older.repo.Paths, newer.repo.Paths):
		return older.buildLaunchOnlyRuleMap(), newer.buildLaunchOnlyRuleMap()
	}
	after = newer.buildFullRuleMap()
	return after.RebuildForRepo(older.repo, older.project.Memory), after
}

func (s repoState) buildFullRuleMap() *rulemap.Map {
	return rulemap.New(s.repo, s.project.Launch.Dir, s.project.Memory)
}

func (s repoState) buildLaunchOnlyRuleMap() *rulemap.Map {
	return &rulemap.Map{Repo: s.repo, Dir: s.project.Launch.Dir, Launch: s.project.Memory.AtLaunch.Loaded}
}

func haveSameRuleMapInputs(states []repoState) bool {
	older, newer := states[0], states[1]
	hasSameText := func(a, b *settings.File) bool { return a.Source.Text == b.Source.Text }
	if newer.project.Launch.Dir != newer.repo.Root ||
		!slices.EqualFunc(older.project.Settings.Files, newer.project.Settings.Files, hasSameText) {
		return false
	}
	inputs := parallel.Map(states, repoState.listRuleMapInputs)
	return slices.Equal(inputs[0], inputs[1])
}

// listRuleMapInputs lists the paths that load at launch, every path to an instruction file, and the text of the rest.
func (s repoState) listRuleMapInputs() (inputs []string) {
	atLaunch := map[string]bool{}
	for _, instruction := range s.project.Memory.AtLaunch.Loaded {
		atLaunch[instruction.Source.Path] = true
		inputs = append(inputs, instruction.Path)
	}
	for name, file := range memory.Scan(s.repo, s.project.Launch, s.project.Settings).InstructionFilesByPath() {
		inputs = append(inputs, name, s.repo.Resolve(file.Path))
		if !atLaunch[file.Path] {
			inputs = append(inputs, file.Text)
		}
	}
	return inputs
}
