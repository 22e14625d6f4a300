package rulemap

import (
	"slices"

	"ccfg/core/check"
	"ccfg/core/sliceutil"
	"ccfg/core/source"
	"ccfg/internal/engine/project"
	"ccfg/memory"
	"ccfg/rules"
)

// Share is the percentage of the launch's tokens that comes from one kind of instruction file.
type Share struct {
	// Label counts the files: "32 rules without paths".
	Label        string
	Percent      int
	Instructions []*memory.Instruction
}

// LaunchTokenSharesByKind groups m.Launch by kind, largest share first.
func (m *Map) LaunchTokenSharesByKind() []Share {
	var shares []Share
	totalTokens := max(project.MeasureInstructions(m.Launch...).Tokens, 1)
	for _, kind := range []struct{ name, noun, suffix string }{
		{memory.KindInstructions, "instruction file", ""},
		{memory.KindRule, "rule", " without paths"},
		{memory.KindImport, "imported file", ""},
		{memory.KindMemory, "file", " of auto memory"},
	} {
		group := sliceutil.Filter(m.Launch, func(i *memory.Instruction) bool { return i.Kind == kind.name })
		if len(group) > 0 {
			percent := (100*project.MeasureInstructions(group...).Tokens + totalTokens/2) / totalTokens
			shares = append(shares, Share{check.FormatCount(len(group), kind.noun) + kind.suffix, percent, group})
		}
	}
	slices.SortStableFunc(shares, func(a, b Share) int { return b.Percent - a.Percent })
	return shares
}

// ListRulePatterns returns the `paths` patterns of the rule at rulePath.
func (m *Map) ListRulePatterns(rulePath string) []string {
	if file, err := m.Repo.Read(rulePath); err == nil {
		if paths := rules.ParsePaths(file); paths != nil {
			return sliceutil.Map(paths.Patterns, func(pattern *rules.Pattern) string { return pattern.Text })
		}
	}
	return nil
}

// NoMatch is the reason for a rule whose patterns match no file.
const NoMatch = "no file matches"

// ExplainUnusedRule returns the reason why rulePath, one of m.UnusedRules, is never loaded.
func (m *Map) ExplainUnusedRule(rulePath string, formatLocation func(source.Span) string) string {
	for _, skipped := range slices.Concat(m.Session.AtLaunch.Skipped,
		m.Session.LoadInstructionsOnRead(rulePath).Skipped) {
		isScoped := skipped.Reason == memory.ReasonOnDemand || skipped.Reason == memory.ReasonNoMatch
		if skipped.Path == rulePath && !isScoped {
			return skipped.FormatReason(formatLocation)
		}
	}
	if len(m.ListRulePatterns(rulePath)) > 0 {
		return NoMatch
	}
	return "not loaded for any file"
}
