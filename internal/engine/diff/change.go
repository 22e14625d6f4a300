package diff

import (
	"os"
	"slices"
	"strings"

	"ccfg/core/check"
	"ccfg/core/sanitize"
	"ccfg/core/secret"
	"ccfg/core/sliceutil"
	"ccfg/core/source"
	"ccfg/internal/engine/capability"
	"ccfg/skills"
)

// maxValueLength is the length at which a quoted value is truncated.
const maxValueLength = 160

// Change is one difference between two states of a repository.
type Change struct {
	Effect capability.Direction
	// At is in the newer state, unless the subject was removed from it.
	At source.Span
	// NeedsLocation is true if the message does not name the file itself.
	NeedsLocation bool

	// template is the message, with placeholders for repository text, which each output format quotes differently.
	template  string
	subject   *capability.Capability
	operation operation
	// items fill $items. Changes that differ only in them are merged.
	items           []string
	replacedCommand string
}

// FormatWithBackticks is Format with each value in backticks.
func (c Change) FormatWithBackticks(redactor *secret.Redactor) string {
	return c.Format(redactor, func(value string) string { return "`" + value + "`" })
}

// Format describes the change. Each value from the repository is redacted, truncated and passed to quote.
func (c Change) Format(redactor *secret.Redactor, quote func(string) string) string {
	return c.expandTemplate(func(value string) string {
		return quote(sanitize.Shorten(redactor.Redact(value, c.At.File), maxValueLength))
	})
}

func (c Change) expandTemplate(quote func(string) string) string {
	return os.Expand(c.template, func(placeholder string) string {
		switch placeholder {
		case "name":
			return quote(c.subject.Name)
		case "value":
			return quote(c.subject.Value)
		case "command":
			return quote(c.subject.Command)
		case "trigger":
			return quote(c.subject.Trigger)
		case "replaced":
			return quote(c.replacedCommand)
		case "items":
			return check.FormatList(sliceutil.Map(c.items, quote), "and")
		case "tools":
			return describeTools(c.subject.Agent, quote)
		}
		return c.subject.Label
	})
}

func describeTools(agent *skills.Agent, quote func(string) string) string {
	quoteSorted := func(tools []string) string { return quote(strings.Join(slices.Sorted(slices.Values(tools)), ", ")) }
	switch {
	case agent.AllTools && len(agent.DisallowedTools) > 0:
		return "all tools except " + quoteSorted(agent.DisallowedTools)
	case agent.AllTools:
		return "all tools"
	case len(agent.Tools) == 0:
		return "no tools"
	}
	return "the tools " + quoteSorted(agent.Tools)
}

// newFileChange returns a change of the file at, whose template refers to displayPath as $name.
func newFileChange(effect capability.Direction, template, displayPath string, at source.Span) Change {
	return Change{Effect: effect, At: at, template: template, subject: &capability.Capability{Name: displayPath}}
}
