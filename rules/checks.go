package rules

import (
	"slices"

	"ccfg/core/check"
)

// Checks returns the package's checks.
func Checks() []check.Check[*Inventory] {
	return slices.Concat(newRuleFileChecks(), newPathScopingChecks(), newPatternChecks())
}

// newExample returns a repository with one rule, which has frontmatterText, and the source files named in
// sourceFilePaths.
func newExample(frontmatterText string, sourceFilePaths ...string) check.Example {
	e := check.NewExample(".claude/rules/api.md", "---\n"+frontmatterText+"\n---\n"+exampleBody)
	for _, name := range sourceFilePaths {
		e = e.WithFiles(name, "export {}\n")
	}
	return e
}

const exampleBody = "Validate input at the edge.\n"

func forEachRule(run func(*Rule, check.Report)) func(*Inventory, check.Report) {
	return func(inv *Inventory, report check.Report) {
		for _, rule := range inv.Rules {
			run(rule, report)
		}
	}
}
