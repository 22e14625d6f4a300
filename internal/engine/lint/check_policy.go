package lint

import (
	"slices"

	"ccfg/core/check"
	"ccfg/internal/engine/can"
	"ccfg/internal/engine/config"
	"ccfg/internal/engine/project"
	"ccfg/memory"
)

var policyChecks = []Check{{
	ID:       "over-launch-budget",
	Severity: check.Error,
	Summary:  "Instructions loaded at launch exceed `launch-budget`",
	Doc: "Instructions that load at launch cost tokens in every session. The check runs only if .ccfg.yaml sets " +
		"`launch-budget`. It estimates the tokens at the root of a clean checkout, as `ccfg explain --no-user` does.",
	Bad:  check.NewExample(".ccfg.yaml", "launch-budget: 5\n", "CLAUDE.md", "Run `make test` before you commit.\n"),
	Good: check.NewExample(".ccfg.yaml", "launch-budget: 500\n", "CLAUDE.md", "Run `make test` before you commit.\n"),
	Run: func(m *Model, report check.Report) {
		if m.Config.BudgetAt.IsZero() {
			return
		}
		loaded := slices.Clone(m.resolveCleanCheckoutProject().Memory.AtLaunch.Loaded)
		tokens := project.MeasureInstructions(loaded...).Tokens
		if tokens <= m.Config.LaunchBudget {
			return
		}
		finding := check.Finding{
			At:     m.Config.BudgetAt,
			Extent: check.Extent{Size: tokens - m.Config.LaunchBudget},
			Message: "instructions loaded at launch use about " + check.FormatCount(tokens, "token") +
				", over the budget of " + check.FormatNumber(m.Config.LaunchBudget),
			Help: `add "paths" to rules, or move text to a nested CLAUDE.md or a skill`,
		}
		slices.SortStableFunc(loaded, func(a, b *memory.Instruction) int { return len(b.Text) - len(a.Text) })
		for _, large := range loaded[:min(3, len(loaded))] {
			size := "about " + check.FormatCount(project.MeasureInstructions(large).Tokens, "token")
			finding.Notes = append(finding.Notes, check.Note{At: large.Source.FileLevelSpan(), Message: size})
		}
		report(finding)
	},
}, {
	ID:       "unmet-expectation",
	Severity: check.Error,
	Summary:  "A tool call does not get the decision that `expect` requires",
	Doc: "`expect` in .ccfg.yaml lists tool calls under `allow`, `ask` and `deny`. Each is compared with the " +
		"decision of `ccfg can --no-user` at the root, so that a deny rule cannot stop working unnoticed. " +
		"An uncertain decision never meets an expectation.",
	Bad: check.NewExample(".ccfg.yaml", "expect:\n  deny: [Read(.env)]\n",
		".claude/settings.json", `{"permissions": {"deny": ["Read(.env.local)"]}}`+"\n"),
	Good: check.NewExample(".ccfg.yaml", "expect:\n  deny: [Read(.env)]\n",
		".claude/settings.json", `{"permissions": {"deny": ["Read(.env*)"]}}`+"\n"),
	Run: func(m *Model, report check.Report) {
		if len(m.Config.Expectations) == 0 {
			return
		}
		p := m.resolveCleanCheckoutProject()
		for _, expected := range m.Config.Expectations {
			if finding, unmet := checkPermissionExpectation(p, expected); unmet {
				report(finding)
			}
		}
	},
}}

func checkPermissionExpectation(p *project.Project, expected config.Expectation) (finding check.Finding, unmet bool) {
	finding.At = expected.Call.Span
	call, err := can.ParseCall(p.Launch, expected.Call.Text)
	if err != nil {
		finding.Message, finding.Help = err.Error(), "use the call syntax of `ccfg can`"
		return finding, true
	}
	answer := can.Decide(p, call, "")
	finding.Message = "expected " + string(expected.Decision) + " for " + check.Quote(expected.Call.Text) +
		", got " + can.FormatOutcome(answer.Outcome)
	finding.Help = "fix the rules or the expectation; `ccfg can --no-user` explains the decision"
	if answer.Rule != nil {
		finding.Notes = []check.Note{{At: answer.Rule.At, Message: "decided by " + check.Quote(answer.Rule.Text)}}
	}
	return finding, !answer.IsCertainDecision(expected.Decision)
}

func (m *Model) resolveCleanCheckoutProject() *project.Project {
	launch := project.NewCleanCheckoutLaunch(m.Repo.Tree, m.Repo.Git, m.Repo.Root)
	launch.ExtraTools = m.Config.Tools
	return project.Resolve(launch)
}
