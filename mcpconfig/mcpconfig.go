// Package mcpconfig resolves MCP servers: their scopes, allow and deny lists, entries and variables.
//
// file.go and entry.go parse a file of servers and record its problems; known.go lists what Claude Code accepts.
// Resolve determines which servers start for one launch, and Scan reads a repository for the checks (check_*.go).
package mcpconfig

import (
	"path"
	"slices"
	"strings"

	"ccfg/core/check"
	"ccfg/core/claude"
	"ccfg/core/document"
	"ccfg/core/source"
	"ccfg/core/vfs"
)

// Server is an MCP server that Claude Code starts or connects to.
type Server struct {
	Name  string
	Scope claude.Scope
	// Transport is "stdio", "http", "sse" or "ws".
	Transport string
	// Target is the command line or URL before expansion. It may contain a secret.
	Target    string
	Variables []Variable
	At        source.Span
	// Entry is the whole definition.
	Entry *document.Value
}

// Variable is one ${NAME} that a server uses. Its value is never stored.
type Variable struct {
	Name            string
	Set, HasDefault bool
}

// Checks returns the package's checks.
func Checks() []check.Check[*Inventory] {
	checks := slices.Concat(newServerFileChecks(), newServerEntryChecks(), newVariableChecks(),
		newServerRestrictionChecks())
	for i, c := range checks {
		checks[i].Run = func(s *Inventory, report check.Report) {
			c.Run(s, func(finding check.Finding) {
				if path.Ext(finding.At.Path()) == ".md" {
					finding.Fix = nil // it would write JSON into frontmatter
				}
				if isTemplatePlaceholder(finding.At) {
					finding.InfoIn = vfs.Template
				}
				report(finding)
			})
		}
	}
	return checks
}

func newFinding(at source.Span, message, help string) check.Finding {
	return check.Finding{At: at, Message: message, Help: help}
}

// isTemplatePlaceholder reports whether at is text that a user or a generator replaces before the file is used.
// It also looks around at, because a syntax error may point inside the opening delimiter.
func isTemplatePlaceholder(at source.Span) bool {
	text := strings.TrimPrefix(at.Text(), `"`)
	around := at.File.Text[max(0, at.Start-1):min(len(at.File.Text), at.End+2)]
	return strings.HasPrefix(text, "<") || strings.HasPrefix(text, "__") ||
		strings.Contains(strings.ToUpper(text), "YOUR_") ||
		strings.Contains(around, "{{") || strings.Contains(around, "{%")
}
