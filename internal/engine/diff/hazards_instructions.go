package diff

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"ccfg/core/source"
	"ccfg/core/vfs"
	"ccfg/internal/engine/capability"
	"ccfg/internal/engine/project"
	"ccfg/memory"
)

// minGuideTokens is the size from which instructions count as a guide, not as a stub or a pointer.
const minGuideTokens = 200

// findInstructionsNoLongerLoaded lists the instruction files that load in before and not in after.
func findInstructionsNoLongerLoaded(before, after *Snapshot) []UnsafeChange {
	accounted := map[string]bool{}
	for _, instruction := range after.memory.ListInstructions() {
		accounted[after.resolveInstructionPath(instruction)] = true
	}
	for _, name := range after.memory.ListIntentionallySkippedPaths() {
		accounted[after.repo.Resolve(name)] = true
	}
	var hazards []UnsafeChange
	for _, instruction := range append(before.memory.ListInstructions(), before.memory.ListDeniedImports()...) {
		name, importer := before.resolveInstructionPath(instruction), instruction.ImportedAt.Path()
		// An unloaded importer has its own hazard, and an import that a fix removes is not broken.
		if accounted[name] || importer != "" && !after.isStillImported(instruction, accounted) {
			continue
		}
		template, paths := "stop $name from loading", []string{name}
		if importer != "" {
			template, paths = "break the import of $name", append(paths, before.repo.Resolve(importer))
		}
		hazards = append(hazards, after.newUnsafeInstructionChange(instruction, UnsafeChange{Paths: paths}, template))
	}
	return hazards
}

// isStillImported reports whether the file that imported instruction in an older state loads and has that import.
func (s *Snapshot) isStillImported(instruction *memory.Instruction, loadedPaths map[string]bool) bool {
	importer := s.repo.Resolve(instruction.ImportedAt.Path())
	file, err := s.repo.Read(importer)
	return err == nil && loadedPaths[importer] && strings.Contains(file.Text, instruction.ImportedAt.Text())
}

// findUnsafeLaunchAdditions adds up the additions to the launch in load order, and lists those that exceed a limit.
func findUnsafeLaunchAdditions(before, after *Snapshot, tokenBudget int) []UnsafeChange {
	oldTokens, wasImported := map[string]int{}, map[string]bool{}
	for _, instruction := range before.atLaunch {
		name := before.resolveInstructionPath(instruction)
		oldTokens[name] = project.MeasureInstructions(instruction).Tokens
		wasImported[name] = instruction.Kind == memory.KindImport
	}
	total, guideTokens := 0, 0
	for _, instruction := range after.atLaunch {
		tokens := project.MeasureInstructions(instruction).Tokens
		total += min(tokens, oldTokens[after.resolveInstructionPath(instruction)])
		if instruction.Kind != memory.KindRule {
			guideTokens += tokens
		}
	}
	// A launch that is over the budget already may keep its size.
	limit := max(tokenBudget, project.MeasureInstructions(before.atLaunch...).Tokens)
	var hazards []UnsafeChange
	causes := map[string]UnsafeChange{}
	for _, instruction := range after.atLaunch {
		name, tokens := after.resolveInstructionPath(instruction), project.MeasureInstructions(instruction).Tokens
		cause := UnsafeChange{Paths: []string{name}}
		if at := instruction.ImportedAt; !at.IsZero() {
			importer := causes[after.repo.Resolve(at.Path())]
			cause.Paths = slices.Concat(importer.Paths, cause.Paths)
			cause.Spans = slices.Concat([]source.Span{at}, importer.Spans)
		}
		causes[name] = cause
		growth := max(tokens-oldTokens[name], 0)
		switch {
		case tokenBudget >= 0 && growth > 0 && total+growth > limit:
			template := "exceed the launch-budget of " + strconv.Itoa(tokenBudget) + " with $name"
			hazards = append(hazards, after.newUnsafeInstructionChange(instruction, cause, template))
		case isImportedAgentInstructionFile(instruction) && !wasImported[name] &&
			min(tokens, guideTokens-tokens) >= minGuideTokens:
			template := "import a second guide, $name, into every launch"
			hazards = append(hazards, after.newUnsafeInstructionChange(instruction, cause, template))
		default:
			total += growth
		}
	}
	return hazards
}

func isImportedAgentInstructionFile(instruction *memory.Instruction) bool {
	return instruction.Kind == memory.KindImport &&
		slices.Contains([]string{"AGENTS.md", "CLAUDE.md", "GEMINI.md"}, path.Base(instruction.Path))
}

func (s *Snapshot) resolveInstructionPath(instruction *memory.Instruction) string {
	return s.repo.Resolve(instruction.Source.Path)
}

// newUnsafeInstructionChange adds a description of instruction to the Paths and Spans of cause.
func (s *Snapshot) newUnsafeInstructionChange(instruction *memory.Instruction, cause UnsafeChange,
	messageTemplate string) UnsafeChange {
	subject := vfs.Rel(s.repo.Root, instruction.Path)
	cause.Change = newFileChange(capability.Context, messageTemplate, subject, instruction.Source.FileLevelSpan())
	return cause
}
