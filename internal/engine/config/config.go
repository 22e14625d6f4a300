// Package config loads .ccfg.yaml, a repository's optional configuration for ccfg itself.
package config

import (
	"path"

	"ccfg/core/check"
	"ccfg/core/document"
	"ccfg/core/source"
	"ccfg/core/syntax/gitignore"
	"ccfg/core/vfs"
	"ccfg/settings/permissions"
)

// Name is the name of the configuration file at the repository root.
const Name = ".ccfg.yaml"

// Version is the newest supported format version.
const Version = 1

// Off is the severity of a disabled check.
const Off = check.Severity(0)

// Config is the parsed .ccfg.yaml. Without that file, only Root is set.
type Config struct {
	Root string
	// Tools lists tool names to accept besides the built-in ones.
	Tools []string
	// LaunchBudget is the maximum estimated token count at launch. It is unset if BudgetAt is zero.
	LaunchBudget int
	BudgetAt     source.Span
	Expectations []Expectation
	Suppressions []Suppression
	// Templates is the absolute path of the custom template directory, or "".
	Templates string

	severities     map[string]check.Severity
	ignorePatterns gitignore.List
	overrides      []override
}

// Expectation is the decision that `ccfg can` must return for Call.
type Expectation struct {
	Decision permissions.Effect
	Call     *document.Value
}

// Suppression suppresses findings in a file whose format has no comments.
type Suppression struct {
	// Path is absolute. Text, if set, must be a substring of the finding's source text.
	Check, Path, Text string
	At                source.Span
}

type override struct {
	paths      gitignore.List
	severities map[string]check.Severity
}

// IgnoresPath reports whether `ignore` matches the absolute path name, which ends in "/" for a directory.
// It never matches .ccfg.yaml, whose findings report the limits that the file itself sets.
func (c *Config) IgnoresPath(name string) bool {
	return c.matchesPath(c.ignorePatterns, name) && name != path.Join(c.Root, Name)
}

// EffectiveSeverity returns the severity of finding after `checks` and `overrides`. It may be Off.
func (c *Config) EffectiveSeverity(finding check.Finding) check.Severity {
	severity, set := c.severities[finding.Check]
	if !set {
		severity = finding.Severity
	}
	for _, o := range c.overrides {
		if changed, set := o.severities[finding.Check]; set && c.matchesPath(o.paths, finding.At.Path()) {
			severity = changed
		}
	}
	return severity
}

func (c *Config) matchesPath(patterns gitignore.List, name string) bool {
	relative, ok := vfs.CutDirPrefix(c.Root, name)
	return ok && relative != "" && patterns.MatchingPatternIndex(relative) >= 0
}
