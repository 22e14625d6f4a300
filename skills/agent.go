package skills

import (
	"cmp"
	"slices"
	"strings"

	"ccfg/core/claude"
	"ccfg/core/sliceutil"
	"ccfg/settings/permissions"
)

// toolEntry is one item of a subagent's "tools" or "disallowedTools".
type toolEntry struct {
	*permissions.Rule
	// tool is the canonical tool name, or "" if the name is unknown.
	tool string
}

func (l *loader) newAgent(def *definition) *Agent {
	a := &Agent{
		Name: def.value("name").Str(), Description: strings.ReplaceAll(def.value("description").Str(), `\n`, "\n"),
		Source: def.file, Scope: def.scope, definition: def,
		toolEntries: l.parseToolEntries(def, "tools"), disallowedEntries: l.parseToolEntries(def, "disallowedTools"),
	}
	if def.plugin != nil {
		dirs := def.name[:strings.LastIndexByte(def.name, ':')+1]
		a.Name = def.plugin.Name + ":" + dirs + cmp.Or(def.textValue("name"), def.name[len(dirs):])
		a.Description = cmp.Or(a.Description, def.getWhenToUseText(), "Agent from "+def.plugin.Name+" plugin")
	}
	a.DisallowedTools = listToolNames(a.disallowedEntries)
	a.AllTools = def.value("tools") == nil || slices.ContainsFunc(a.toolEntries, isWildcardToolEntry)
	if !a.AllTools {
		a.resolveToolList()
	}
	return a
}

// resolveToolList computes the effective tools of a subagent that has a "tools" list.
func (a *Agent) resolveToolList() {
	isExcluded := func(tool string) bool {
		return slices.Contains(a.DisallowedTools, tool) || slices.Contains(mainAgentOnlyTools, tool)
	}
	a.Tools = slices.DeleteFunc(listToolNames(a.toolEntries), isExcluded)
	if a.enumValue("memory") != "" {
		for _, tool := range []string{"Write", "Edit", "Read"} {
			if !slices.Contains(a.Tools, tool) && !isExcluded(tool) {
				a.Tools, a.memoryTools = append(a.Tools, tool), append(a.memoryTools, tool)
			}
		}
	}
	a.DisallowedTools = nil
}

func isWildcardToolEntry(entry toolEntry) bool { return entry.Text == "*" }

// parseToolEntries parses the tool list under key. A pattern in parentheses has no effect.
func (l *loader) parseToolEntries(def *definition, key string) (entries []toolEntry) {
	for _, rule := range l.parsePermissionRules(def, key, permissions.Allow) {
		entry := toolEntry{Rule: rule}
		if name := entry.rawName(); l.launch.IsKnownTool(name) {
			entry.tool = claude.CanonicalToolName(name)
		}
		entries = append(entries, entry)
	}
	return entries
}

// rawName returns the entry without its pattern.
func (e toolEntry) rawName() string {
	name, _, _ := strings.Cut(e.Text, "(")
	return name
}

func listToolNames(entries []toolEntry) (names []string) {
	for _, entry := range entries {
		if entry.tool != "" {
			names = append(names, entry.tool)
		}
	}
	return sliceutil.Distinct(names)
}
