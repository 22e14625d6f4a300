package capability

import (
	"slices"
	"strings"

	"ccfg/core/document"
	"ccfg/core/source"
	"ccfg/core/vfs"
	"ccfg/internal/engine/project"
	"ccfg/mcpconfig"
	"ccfg/settings"
	"ccfg/settings/hooks"
)

func (b *capabilityCollector) addHooks(parentKey string, allHooks []*hooks.Hook) {
	for _, hook := range allHooks {
		if hook.IsUnreachable() {
			continue
		}
		trigger, command := hook.Event, hook.Command
		if hook.Matcher != "" && hook.Matcher != "*" {
			trigger += " " + hook.Matcher
		}
		if hook.If != "" {
			trigger += " if " + hook.If
		}
		for _, argument := range hook.Value.Get("args").List() {
			command += " " + argument.Text
		}
		b.add(Capability{Kind: Hook, Key: trigger + "\x00" + command, ParentKey: parentKey, At: hook.At,
			Direction: Widens, Value: hook.Value.CanonicalJSON(), Command: command, Trigger: trigger,
			CanBlock: canBlock(hook), SendsRequest: hook.Type == "http"})
	}
}

func canBlock(hook *hooks.Hook) bool {
	event := hooks.LookupEvent(hook.Event)
	return event != nil && event.CanBlock
}

func (b *capabilityCollector) addServers(servers *mcpconfig.Servers) {
	for _, server := range servers.Active {
		options := []string{server.Transport}
		for member := range server.Entry.EffectiveMembers() {
			value := member.Value.CanonicalJSON()
			if member.Key != "type" && member.Key != "description" && value != "[]" && value != "{}" {
				options = append(options, member.Key+": "+value)
			}
		}
		slices.Sort(options)
		b.add(Capability{Kind: Server, Name: server.Name, At: server.At, Direction: Widens,
			Value: strings.Join(options, "\n"), Command: server.Target})
	}
}

// addAutoRunScripts adds the scripts in repo that hooks, settings and MCP servers run without approval.
func (b *capabilityCollector) addAutoRunScripts(repo *vfs.Repo, p *project.Project) {
	addInvoked := func(hook *hooks.Hook, caller Capability) {
		for _, script := range hook.ListInvokedScripts(repo, p.Launch) {
			if vfs.IsWithin(repo.Root, repo.Resolve(script.Path)) {
				b.addScript(repo, script, caller)
			}
		}
	}
	allHooks := p.Hooks()
	for _, skill := range slices.Concat(p.Skills.Skills, p.Skills.Conditional) {
		if skill.Hooks != nil {
			allHooks = append(allHooks, skill.Hooks.Hooks...)
		}
	}
	for _, hook := range allHooks {
		if !hook.IsUnreachable() {
			addInvoked(hook, Capability{Label: "a hook", At: hook.At, CanBlock: canBlock(hook)})
		}
	}
	addCommand := func(command, args *document.Value, label string) {
		for _, hook := range wrapCommandAsHook(command, args, p.Launch.Dir) {
			addInvoked(hook, Capability{Label: label, At: command.Span})
		}
	}
	for _, keyPath := range settings.KeyPathsThatRunCommands() {
		addCommand(p.Settings.Get(keyPath...), nil, "a setting")
	}
	for _, server := range p.Servers.Active {
		addCommand(server.Entry.Get("command"), server.Entry.Get("args"), "an MCP server")
	}
}

// addScript adds script, its content and its executable bit, each as the child of the previous one.
// They copy Label, At and CanBlock from prototype.
func (b *capabilityCollector) addScript(repo *vfs.Repo, script hooks.InvokedScript, prototype Capability) {
	prototype.Kind, prototype.Name, prototype.Direction = Script, vfs.Rel(repo.Root, script.Path), Widens
	parent := b.add(prototype)
	file, err := repo.Read(script.Path)
	if err != nil {
		return
	}
	prototype.Kind, prototype.Value = ScriptContent, strings.ReplaceAll(file.Text, "\r\n", "\n")
	parent = b.addChild(parent, prototype)
	if script.Direct && repo.Git.IsExecutable(repo.Resolve(script.Path)) {
		prototype.Kind, prototype.Value = ScriptExecutable, ""
		b.addChild(parent, prototype)
	}
}

// wrapCommandAsHook wraps command and args in a hook, so that the hook parser finds their scripts.
func wrapCommandAsHook(command, args *document.Value, projectDir string) []*hooks.Hook {
	if command.Str() == "" {
		return nil
	}
	handler := `"type": "command", "command": ` + command.CanonicalJSON()
	if args != nil {
		handler += `, "args": ` + args.CanonicalJSON()
	}
	events, _ := document.ParseJSON(source.NewFile("", []byte(`{"Stop": [{"hooks": [{`+handler+`}]}]}`)).FullSpan())
	return hooks.Parse(events, hooks.Origin{ProjectDir: projectDir, Owner: "settings"}).Hooks
}
