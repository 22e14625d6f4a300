package scaffold

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"ccfg/core/check"
	"ccfg/core/claude"
	"ccfg/core/document"
	"ccfg/core/git"
	"ccfg/core/source"
	"ccfg/core/vfs"
	"ccfg/settings/hooks"
	"ccfg/templates"
)

// Hook describes a hook to create. Event, Matcher and Paths override the template's.
type Hook struct {
	Target
	Template, Event, Matcher string
	Paths                    []string
}

// PlanHook plans a hook's script, and its entry in the settings.
func PlanHook(launch *claude.Launch, userGitClient git.Client, hook Hook) (*Result, error) {
	p, err := newPlanner(launch, hook.User)
	if err != nil {
		return nil, err
	}
	if nameErr := cmp.Or(checkNoPathTraversal(hook.Name), checkFileName(hook.Name, false)); nameErr != nil {
		return nil, newInvalidNameError(hook.Name, nameErr)
	}
	patterns, err := parseProtectedPaths(launch, hook)
	if err != nil {
		return nil, err
	}
	script, err := p.renderHookScript(hook, patterns)
	if err != nil {
		return nil, err
	}
	name := path.Join(p.claudeDir, "hooks", strings.TrimSuffix(hook.Name, script.Extension)+script.Extension)
	if _, err := p.loadSharedSettings(); err != nil {
		return nil, err
	}
	if existing := p.findConflictingPath(name); existing != "" && !p.isUnregisteredPresetHook(name, script.Script) {
		return nil, p.newNameConflictError(hook.Name, existing)
	}
	if !hook.User && strings.HasPrefix(script.Script, "#!") && userGitClient.ConvertsToCRLF(p.root, name) {
		if err := p.addLFGitAttribute(name); err != nil {
			return nil, err
		}
	}
	err = cmp.Or(p.createFile(name, script.Script, ""), p.MakeExecutable(name), p.registerHook(name, script))
	if err != nil {
		return nil, err
	}
	if hooks.LookupEvent(script.Event) == nil {
		p.addNote("It will not run unless " + check.Quote(script.Event) + " is a hook event that is newer than ccfg.")
	}
	if off := p.model().Settings.Get("disableAllHooks"); off.IsTrue() {
		p.addNote("It will not run while " + p.formatPath(off.Span.Path()) + " has disableAllHooks.")
	}
	return &p.Result, p.lintPlannedChanges()
}

// addLFGitAttribute stops git from converting the script name to CRLF, with which a blocking hook blocks every call.
func (p *planner) addLFGitAttribute(name string) error {
	line := "*" + path.Ext(name) + " text eol=lf"
	return p.editFile(path.Join(path.Dir(name), ".gitattributes"), line, appendLines(line))
}

func (p *planner) renderHookScript(hook Hook, patterns []string) (script templates.Hook, err error) {
	switch known := p.templates.ListHookTemplates(); {
	case hook.Template != "":
	case slices.Contains(known, hook.Name):
		hook.Template = hook.Name
	case len(patterns) > 0:
		hook.Template = "protect-paths"
	default:
		hook.Template = templates.CustomHook
		known = slices.DeleteFunc(known, func(name string) bool { return name == hook.Template })
		others := check.FormatList(known, "or")
		p.addNote("The script has no checks yet. For a complete hook, use --template: " + others + ".")
	}
	if script, err = p.templates.RenderHook(hook.Template, patterns); err != nil {
		return script, err
	}
	if err := validateHookEventAndMatcher(hook, script); err != nil {
		return script, err
	}
	if hook.Event != "" && hook.Event != script.Event {
		script.Event, script.Matcher = hook.Event, ""
	}
	if script.Matcher = cmp.Or(hook.Matcher, script.Matcher); script.Event == "" {
		err = fmt.Errorf(`the hook template %s has no "# event:" line; pass --event`, check.Quote(hook.Template))
	}
	return script, err
}

func (p *planner) registerHook(name string, script templates.Hook) error {
	line := `"$CLAUDE_PROJECT_DIR"/` + vfs.Rel(p.root, name)
	if rest, inHome := vfs.CutDirPrefix(path.Join(p.launch.Home, ".claude"), name); inHome && p.isForUser() {
		line = `"$HOME"/.claude/` + rest
	} else if p.isForUser() {
		line = templates.ShellQuote(name)
	}
	if strings.HasPrefix(script.Script, "#!/bin/sh\n") { // a checkout may lose the executable bit
		line = "sh " + line
	}
	// A script that is missing or cannot start must be reported too. On Stop, status 2 would cause an endless loop.
	if event := hooks.LookupEvent(script.Event); event != nil && (event.CanBlock || event.Name == "PostToolUse") {
		line += " || exit 2"
	}
	note := strings.TrimSuffix("runs it at "+script.Event+" for "+script.Matcher, " for ")
	settingsPath := p.settingsPath()
	if slices.ContainsFunc(p.model().Settings.Hooks, func(h *hooks.Hook) bool {
		return h.At.Path() == settingsPath && h.Event == script.Event && h.Matcher == script.Matcher &&
			h.Command == line
	}) {
		return p.editFile(settingsPath, note)
	}
	group := `{"hooks":[{"type":"command","command":` + document.QuoteJSON(line) + `}]}`
	if script.Matcher != "" {
		group = `{"matcher":` + document.QuoteJSON(script.Matcher) + "," + group[1:]
	}
	return p.editFile(settingsPath, note, func(file *source.File) (string, error) {
		return document.AppendJSONItem(file, group, "hooks", script.Event)
	})
}
