package mcpconfig

import (
	"slices"
	"strings"
	"sync"

	"ccfg/core/check"
	"ccfg/core/claude"
	"ccfg/core/document"
	"ccfg/core/source"
	"ccfg/core/suggest"
	"ccfg/settings"
)

func newServerRestrictionChecks() []check.Check[*Inventory] {
	withSettings := func(settings string) check.Example {
		return newServersExample(docsServer).WithFiles(".claude/settings.json", settings+"\n")
	}
	return []check.Check[*Inventory]{{
		ID: "mcp-server-not-blocked", Severity: check.Error,
		Summary: "A setting fails to block an MCP server",
		Doc: "`\"disabled\": true` and `\"enabled\": false` on a server, `disabledMcpServers` in settings, and a " +
			"malformed item of `deniedMcpServers` are all ignored, and the server starts. List its exact name in " +
			"`disabledMcpjsonServers`, or deny it by exactly one of `serverName`, `serverUrl` and `serverCommand`.",
		Fix:  "Converts a string in `deniedMcpServers` to a `serverName` or `serverUrl` item.",
		Bad:  withSettings(`{"deniedMcpServers": ["docs"]}`),
		Good: withSettings(`{"deniedMcpServers": [{"serverName": "docs"}]}`),
		Run:  checkIneffectiveServerDisabling,
	}, {
		ID: "mcp-allow-list-malformed", Severity: check.Error,
		Summary: "Claude Code ignores an item of allowedMcpServers",
		Doc: "Each item must be an object with exactly one of `serverName`, `serverUrl` and `serverCommand`. Any " +
			"other item is ignored, and a list without valid items allows no server. A value that is not a list is " +
			"ignored, which allows every server.",
		Bad:  withSettings(`{"allowedMcpServers": ["docs"]}`),
		Good: withSettings(`{"allowedMcpServers": [{"serverName": "docs"}]}`),
		Run:  checkAllowLists,
	}}
}

// findDisableKey returns the member of e with which other clients disable a server.
func (e *serverEntry) findDisableKey() (document.Member, bool) {
	if member, _ := e.value.Member("disabled"); member.Value.IsTrue() {
		return member, true
	}
	member, _ := e.value.Member("enabled")
	return member, member.Value.IsFalse()
}

func checkIneffectiveServerDisabling(s *Inventory, report check.Report) {
	for _, e := range s.listServerEntries() {
		if member, isDisabled := e.findDisableKey(); isDisabled && len(e.problems) == 0 &&
			!s.isServerBlockedOrDisabled(e) {
			at := member.KeySpan.File.Span(member.KeySpan.Start, member.Value.Span.End)
			help := "remove the entry"
			if e.file.scope == claude.Project {
				help += ", or add " + check.Quote(e.name) + ` to "disabledMcpjsonServers" in .claude/settings.json`
			}
			ignored := check.Quote(member.Key) + ": " + member.Value.Text
			report(newFinding(at, "Claude Code ignores "+ignored+", so "+e.String()+" starts", help))
		}
	}
	knownNames := sync.OnceValue(func() map[string]bool {
		names := map[string]bool{}
		for _, name := range s.Names {
			names[claude.NormalizeServerName(name)] = true
		}
		return names
	})
	for _, f := range s.settings {
		if member, _ := f.Value.Member(toggleKey); len(member.Value.ItemsOrSelf()) > 0 {
			report(newFinding(member.KeySpan,
				`"disabledMcpServers" is not a setting, so the servers that it lists start`,
				`write "disabledMcpjsonServers" for servers of .mcp.json, or "deniedMcpServers" for any server`))
		}
		s.checkDenyListItems(f, knownNames, report)
	}
}

func (s *Inventory) isServerBlockedOrDisabled(e *serverEntry) bool {
	resolver := s.findServerResolverForFile(e.file)
	reason, _ := resolver.policy.findBlockReason(e)
	return reason != "" || !resolver.findDisablingSettingSpan(e).IsZero()
}

// checkDenyListItems reports the items of deniedMcpServers and disabledMcpjsonServers in f that cannot match a server.
func (s *Inventory) checkDenyListItems(f *settings.File, knownServerNames func() map[string]bool, report check.Report) {
	list := parseServerList(denyKey, s.env, f)
	for _, problem := range list.problems {
		report(problem.ToFinding("Claude Code ignores it and blocks nothing"))
	}
	for name, at := range list.names {
		s.checkUnmatchedDenyListName(name, at, report)
	}
	for _, p := range list.urls[""] {
		if p.text != "*" && !strings.Contains(p.text, "://") && !strings.Contains(p.at.Text(), "${") {
			message := "the pattern " + check.Quote(p.text) + " has no scheme, so it blocks nothing"
			report(newFinding(p.at, message, `write it as "*://HOST/PATH"`))
		}
	}
	for _, item := range f.Value.Get(rejectKey).ItemsOrSelf() {
		if item.Is(document.String) && !knownServerNames()[claude.NormalizeServerName(item.Text)] {
			s.checkUnmatchedDenyListName(item.Text, item.Span, report)
		}
	}
}

// checkUnmatchedDenyListName reports serverName if it is a pattern or a misspelled server name.
func (s *Inventory) checkUnmatchedDenyListName(serverName string, at source.Span, report check.Report) {
	message := check.Quote(serverName) + " matches no server name exactly, so it blocks nothing"
	candidates := suggest.SelectAlphabeticalNeighbors(serverName, s.Names)
	switch intended, isVariant := suggest.FindSpellingVariant(serverName, candidates); {
	case slices.Contains(candidates, serverName):
	case strings.Contains(serverName, "*"):
		report(newFinding(at, message, "list each server by its name").WithSeverity(check.Warning))
	case isVariant:
		report(newFinding(at, message, suggest.DidYouMean(intended)).WithSeverity(check.Warning))
	}
}

func checkAllowLists(s *Inventory, report check.Report) {
	for _, f := range s.settings {
		list := parseServerList(allowKey, s.env, f)
		consequence := "Claude Code ignores it and does not allow that server"
		if list.at.IsZero() {
			consequence = "Claude Code ignores it and allows every server"
		} else if len(list.names)+len(list.commands)+len(list.urls) == 0 {
			consequence = "Claude Code ignores it, and the empty list allows no server"
		}
		for _, problem := range list.problems {
			problem.Fix = nil // the fix would allow more servers
			report(problem.ToFinding(consequence))
		}
	}
}
