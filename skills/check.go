package skills

import (
	"slices"

	"ccfg/core/check"
)

type inventoryCheck = check.Check[*Inventory]

// Checks returns the package's checks.
func Checks() []check.Check[*Inventory] {
	return slices.Concat(
		newFrontmatterChecks(), newFrontmatterKeyChecks(), newFilePathChecks(), newSkillChecks(),
		newSkillListingChecks(), newBodyChecks(), newAgentChecks(), newPluginChecks(),
	)
}

// An itemCheck checks one item of an Inventory. The forEach functions convert it to a runFunc.
type (
	itemCheck[T any] func(*Inventory, T, check.Report)
	runFunc          = func(*Inventory, check.Report)
)

func forEachSkipRecord(run itemCheck[skipRecord]) runFunc {
	return func(inv *Inventory, report check.Report) {
		for _, skip := range inv.skips {
			run(inv, skip, report.WithExtent(skip.extent))
		}
	}
}

func forEachDefinition(run itemCheck[*definition]) runFunc {
	return func(inv *Inventory, report check.Report) {
		runCheckOnFullyLoadedItems(inv, inv.definitions, run, report)
	}
}

func forEachSkill(run itemCheck[*Skill]) runFunc {
	return func(inv *Inventory, report check.Report) { runCheckOnFullyLoadedItems(inv, inv.skills, run, report) }
}

func forEachAgent(run itemCheck[*Agent]) runFunc {
	return func(inv *Inventory, report check.Report) { runCheckOnFullyLoadedItems(inv, inv.agents, run, report) }
}

func runCheckOnFullyLoadedItems[T interface{ isIntact() bool }](inv *Inventory, items []T, run itemCheck[T],
	report check.Report) {
	for _, item := range items {
		if item.isIntact() {
			run(inv, item, report)
		}
	}
}

// isIntact reports whether def is loaded with all its keys. Otherwise it already has a finding, and gets no others.
func (def *definition) isIntact() bool {
	return !def.isSkipped && def.frontmatter.FindProblemThatDiscardsKeys() == nil &&
		def.frontmatter.LimitExceededProblem() == nil
}

const (
	exampleSkillPath   = ".claude/skills/deploy/SKILL.md"
	exampleDescription = "description: Deploy the site"
	exampleBody        = "Run the release script."
)

func newFileExample(file, frontmatterText, body string) check.Example {
	return check.NewExample(file, "---\n"+frontmatterText+"\n---\n"+body+"\n")
}

func newSkillExample(frontmatterText string) check.Example {
	return newFileExample(exampleSkillPath, frontmatterText, exampleBody)
}

// newDescribedSkillExample returns a skill with a description and extraKeys.
func newDescribedSkillExample(extraKeys string) check.Example {
	return newSkillExample(exampleDescription + "\n" + extraKeys)
}

// newAgentExample returns a subagent with a name, a description and extraKeys.
func newAgentExample(extraKeys string) check.Example {
	keys := "name: reviewer\ndescription: Reviews a diff\n" + extraKeys
	return newFileExample(".claude/agents/reviewer.md", keys, "List what would break.")
}

// newValidSkillExample returns a valid skill or command in file.
func newValidSkillExample(file string) check.Example {
	return newFileExample(file, exampleDescription, exampleBody)
}
