package project

import (
	"ccfg/core/check"
	"ccfg/core/vfs"
	"ccfg/mcpconfig"
	"ccfg/memory"
	"ccfg/review"
	"ccfg/rules"
	"ccfg/settings"
	"ccfg/settings/hooks"
	"ccfg/settings/permissions"
	"ccfg/skills"
)

// Kind is one kind of configuration.
type Kind struct {
	// Name is the field of Inventory that scans the kind.
	Name string
	// Title is the heading of Checks in the check reference.
	Title  string
	Checks []Check
}

// ConfigurationKinds returns every kind of configuration. TestEveryKindIsInEveryView fails for a kind that a view
// omits.
func ConfigurationKinds() []Kind {
	return []Kind{
		newKind("Memory", "Instructions", memory.Checks(),
			func(s *Inventory) *memory.Inventory { return s.Memory() }),
		newKind("Rules", "Rules", rules.Checks(),
			func(s *Inventory) *rules.Inventory { return s.Rules() }),
		newKind("Skills", "Skills, commands, subagents and plugins", skills.Checks(),
			func(s *Inventory) *skills.Inventory { return s.Skills() }),
		newKind("Servers", "MCP servers", mcpconfig.Checks(),
			func(s *Inventory) *mcpconfig.Inventory { return s.Servers() }),
		newKind("Settings", "Settings", settings.Checks(),
			func(s *Inventory) *settings.Inventory { return s.Settings() }),
		newKind("Permissions", "Permission rules", permissions.Checks(),
			func(s *Inventory) *permissions.Inventory { return s.Permissions() }),
		newKind("Hooks", "Hooks", hooks.Checks(),
			func(s *Inventory) *hooks.Inventory { return s.Hooks() }),
		newKind("Review", "Reviews in CI", review.Checks(),
			func(s *Inventory) *review.Inventory { return s.Review() }),
	}
}

func newKind[T any](name, title string, checks []check.Check[T], scan func(*Inventory) T) Kind {
	// A problem in a template is copied to its users, so it remains a warning.
	limited := limitSeverityByPath(check.AdaptChecks(checks, scan), vfs.Fixture|vfs.Dependency, vfs.Template)
	return Kind{name, title, limited}
}

// SecretChecks returns the checks that apply to the files of every kind. A secret is exposed in any class of path.
func SecretChecks() []Check { return limitSeverityByPath(newSecretChecks(), 0, 0) }
