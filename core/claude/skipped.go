package claude

import (
	"slices"
	"strings"

	"ccfg/core/source"
)

// Scope identifies the level at which configuration is defined.
type Scope string

// The scopes.
const (
	Managed Scope = "managed"
	User    Scope = "user"
	Project Scope = "project"
	Local   Scope = "local"
	Plugin  Scope = "plugin"
)

// Skipped records something that does not take effect, and why.
type Skipped struct {
	// Kind is "instructions", "rule", "import", "memory", "skill", "command", "agent", "server" or "settings".
	Kind string
	// Path is its file, and Name its name if it has one.
	Path, Name string
	// Reason is a short phrase without a path. If it ends in "by", "as", "in" or "at", Cause completes it.
	Reason string
	// Cause is the location responsible, which is printed after Reason. It may be zero.
	Cause source.Span
	// IsProblem is set if the skip is probably unintended.
	IsProblem bool
}

// FormatReason joins Reason and Cause: "hidden by CLAUDE.md", "does not exist (CLAUDE.md:3)".
func (s Skipped) FormatReason(formatSpan func(source.Span) string) string {
	switch {
	case s.Cause.IsZero():
		return s.Reason
	case slices.Contains([]string{"by", "as", "in", "at"}, s.Reason[strings.LastIndex(s.Reason, " ")+1:]):
		return s.Reason + " " + formatSpan(s.Cause)
	}
	return s.Reason + " (" + formatSpan(s.Cause) + ")"
}
