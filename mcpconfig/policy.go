package mcpconfig

import (
	"cmp"
	"slices"
	"strings"

	"ccfg/core/check"
	"ccfg/core/claude"
	"ccfg/core/document"
	"ccfg/core/schema"
	"ccfg/core/sliceutil"
	"ccfg/core/source"
	"ccfg/settings"
)

// The keys of an item of deniedMcpServers or allowedMcpServers.
const (
	byName    = "serverName"
	byURL     = "serverUrl"
	byCommand = "serverCommand"
)

// serverList is deniedMcpServers or allowedMcpServers, with its variables expanded.
type serverList struct {
	// at is zero unless the list is in force. An empty list can be in force.
	at source.Span
	// names and commands map each item of that kind to its position.
	names, commands map[string]source.Span
	urls            urlPatterns
	problems        problemList
}

// parseServerList merges the lists under key in files.
func parseServerList(key string, env environment, files ...*settings.File) serverList {
	list := serverList{names: map[string]source.Span{}, commands: map[string]source.Span{}, urls: urlPatterns{}}
	for _, f := range files {
		value := f.Value.Get(key)
		if value.Is(document.List) || value != nil && f.Scope == claude.Managed {
			list.at = cmp.Or(list.at, value.Span)
		}
		if value != nil && !value.Is(document.List) && !value.Is(document.Null) {
			message := check.Quote(key) + " is " + schema.DescribeValue(value) + ", not a list"
			list.problems.add(schema.FirstLineSpan(value), message, `write [{"serverName": "NAME"}]`, nil)
		}
		for _, item := range value.List() {
			list.addItem(key, item, env)
		}
	}
	return list
}

// addItem adds item, an item of the list under listKey, or the problem for which Claude Code ignores it.
func (list *serverList) addItem(listKey string, item *document.Value, env environment) {
	const help = `use exactly one of "serverName", "serverUrl" and "serverCommand"`
	at, subject := schema.FirstLineSpan(item), "an item of "+check.Quote(listKey)
	keys := sliceutil.Filter([]string{byName, byURL, byCommand}, func(key string) bool { return item.Get(key) != nil })
	switch {
	case !item.Is(document.Object):
		problem := check.NewProblem(at, subject+" is "+schema.DescribeValue(item)+", not an object", help)
		addStringToObjectItemFix(problem, item)
		list.problems = append(list.problems, problem)
	case len(keys) != 1:
		found := cmp.Or(check.FormatList(sliceutil.Map(keys, check.Quote), "and"), "no key that identifies a server")
		list.problems.add(at, subject+" has "+found, help, nil)
	default:
		list.addMatchValue(listKey, keys[0], item.Get(keys[0]), env)
	}
}

// addMatchValue is addItem for an item whose only match key is matchKey.
func (list *serverList) addMatchValue(listKey, matchKey string, value *document.Value, env environment) {
	addProblem := func(help string) {
		message := check.Quote(matchKey) + " in " + check.Quote(listKey) + " is " + schema.DescribeValue(value)
		list.problems.add(schema.FirstLineSpan(value), message, help, nil)
	}
	switch words, isStringList := extractStrings(value); {
	case matchKey == byCommand && isStringList && len(words) > 0:
		command := env.buildExpandedCommandKey(words)
		list.commands[command] = cmp.Or(list.commands[command], value.Span)
	case matchKey == byCommand:
		addProblem("write a list of the command and all its arguments")
	case value.Str() == "":
		addProblem("write a non-empty string")
	case matchKey == byURL:
		list.urls.addPattern(env.expandVariables(value.Text), value.Span)
	case listKey == allowKey && claude.NormalizeServerName(value.Text) != value.Text:
		addProblem(`this name may contain only letters, digits, "-" and "_": allow the server by URL or command`)
	default:
		list.names[value.Text] = value.Span
	}
}

func addStringToObjectItemFix(problem *check.Problem, item *document.Value) {
	matchKey := byName
	if strings.Contains(item.Str(), "://") {
		matchKey = byURL
	} else if item.Str() == "" || claude.NormalizeServerName(item.Text) != item.Text {
		return
	}
	wrapped := "{" + check.Quote(matchKey) + ": " + item.Span.Text() + "}"
	problem.Help = "write " + wrapped
	problem.Fix = check.NewReplaceFix("convert it to a "+check.Quote(matchKey)+" item", item.Span, wrapped)
}

// serverPolicy is the deny list and allow list in force.
type serverPolicy struct {
	deny, allow serverList
	env         environment
}

func newServerPolicy(layers *settings.Layers, env environment) serverPolicy {
	allowFrom := layers
	if layers.Get("allowManagedMcpServersOnly").IsTrue() {
		allowFrom = layers.FilterByScope(claude.Managed)
	}
	deny := parseServerList(denyKey, env, layers.Files...)
	return serverPolicy{deny, parseServerList(allowKey, env, allowFrom.Files...), env}
}

// findBlockReason returns why p prevents e from starting, or "".
func (p serverPolicy) findBlockReason(e *serverEntry) (reason string, cause source.Span) {
	if at := cmp.Or(p.deny.names[e.fullName()], p.matchCommandOrURL(p.deny, e, true)); !at.IsZero() {
		return "denied by", at
	}
	// A managed server need not be in the allow list, unless a user's variable can change what it runs.
	if p.allow.at.IsZero() || e.file.scope == claude.Managed && len(p.env.listVariables(e)) == 0 {
		return "", cause
	}
	// If the list has a URL or a command, a name no longer allows a server of that kind.
	_, isNamed := p.allow.names[e.fullName()]
	ignoresNames := e.transport == stdio && len(p.allow.commands) > 0 || e.transport != stdio && len(p.allow.urls) > 0
	if isNamed && !ignoresNames || !p.matchCommandOrURL(p.allow, e, false).IsZero() {
		return "", cause
	}
	return "not in the allow list at", p.allow.at
}

// matchCommandOrURL returns the position of an item of list that matches the command or URL of e, or the zero Span.
func (p serverPolicy) matchCommandOrURL(list serverList, e *serverEntry, isDenyList bool) source.Span {
	target := p.env.buildExpandedCommandKey(e.getCommandLineOrURL())
	if e.transport == stdio {
		return list.commands[target]
	}
	return list.urls.findMatch(target, isDenyList)
}

// indexRejectedServers maps each normalized name in disabledMcpjsonServers to its position.
func indexRejectedServers(state *claude.State, files ...*settings.File) map[string]source.Span {
	items := state.Project.Get(rejectKey).ItemsOrSelf()
	for _, f := range files {
		items = slices.Concat(items, f.Value.Get(rejectKey).ItemsOrSelf())
	}
	rejected := map[string]source.Span{}
	for _, item := range items {
		rejected[claude.NormalizeServerName(item.Str())] = item.Span
	}
	return rejected
}
