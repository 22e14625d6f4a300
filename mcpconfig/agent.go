package mcpconfig

import (
	"cmp"
	"slices"

	"ccfg/core/check"
	"ccfg/core/claude"
	"ccfg/core/document"
)

// agentScope is the scope of a server that a subagent defines in its frontmatter, for itself only.
const agentScope claude.Scope = "agent"

// helpMoveToProject is the help for a server in agentScope that needs a variable.
const helpMoveToProject = `define the server in .mcp.json, where "${NAME}" is expanded, and list only its name here`

// InlineServers is the value of mcpServers in frontmatter.
type InlineServers struct {
	Value *document.Value
	// IsIgnored is true where Claude Code does not read the key, so that only secrets are checked.
	IsIgnored bool
}

// AddInlineServers adds the servers that frontmatter defines.
func (s *Inventory) AddInlineServers(definitions []InlineServers) {
	for _, inline := range definitions {
		f := &serverFile{source: inline.Value.Span.File, scope: agentScope, value: inline.Value}
		f.addEntries(inline.Value)
		for _, item := range inline.Value.List() {
			f.addSubagentServer(item)
		}
		if inline.IsIgnored || !inline.Value.Is(document.List) {
			s.ignoredFiles = append(s.ignoredFiles, f)
			continue
		}
		s.files = append(s.files, f)
		for _, e := range f.entries {
			s.Names = append(s.Names, e.name)
		}
	}
	s.Names = slices.Compact(slices.Sorted(slices.Values(s.Names)))
}

// addSubagentServer adds an item of a subagent's list. Only an object with exactly one key is a valid server.
func (f *serverFile) addSubagentServer(item *document.Value) {
	if len(item.Members) == 0 {
		return
	}
	first := item.Members[0]
	if isLikelyServerEntry(document.Member{Value: item}) {
		name := cmp.Or(item.Get("name").Str(), first.Key)
		e := &serverEntry{file: f, name: name, at: first.KeySpan, value: item, transport: stdio}
		if item.Get("command") == nil {
			e.transport = "http"
		}
		const help = `write "- NAME:", and indent the keys further than NAME`
		e.problems.add(e.at, "the keys are not nested under a server name", help, nil)
		f.entries = append(f.entries, e)
		return
	}
	before := len(f.entries)
	if f.addEntries(item); len(f.entries) > before+1 {
		e := f.entries[before+1]
		message := "it shares a list item with " + check.Quote(first.Key) + ", which is also skipped"
		e.problems.add(e.at, message, `start each server with its own "- "`, nil)
	}
}

// expandsVariablesInKey reports whether Claude Code expands variables under key. In agentScope, only "headers" is
// expanded.
func (e *serverEntry) expandsVariablesInKey(key string) bool {
	return e.file.scope != agentScope || key == "headers"
}

// selectHelpByKeyExpansion returns help, which suggests a variable under key, or helpMoveToProject if key is not
// expanded.
func (e *serverEntry) selectHelpByKeyExpansion(key, helpIfExpanded string) string {
	if e.expandsVariablesInKey(key) {
		return helpIfExpanded
	}
	return helpMoveToProject
}
