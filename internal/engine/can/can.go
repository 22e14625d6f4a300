package can

import (
	"slices"
	"strings"

	"ccfg/core/claude"
	"ccfg/core/source"
	"ccfg/internal/engine/project"
	"ccfg/settings/hooks"
	"ccfg/settings/permissions"
	"ccfg/skills"
)

// Answer is what Claude Code does with a call.
type Answer struct {
	permissions.Decision
	Call permissions.Call
	// Mode is the permission mode. ModeAt is the setting that selected it, or zero.
	Mode   string
	ModeAt source.Span
	// Hooks are the hooks that would run, in event order.
	Hooks []*hooks.Hook
	// Skipped are the settings that Claude Code ignores.
	Skipped []claude.Skipped
}

// IsCertainDecision reports whether the decision is expected and has no uncertainties.
func (a Answer) IsCertainDecision(expected permissions.Effect) bool {
	return a.Effect == expected && len(a.Uncertainties) == 0
}

// FormatOutcome returns the decision, marked if it is uncertain.
func FormatOutcome(outcome permissions.Outcome) string {
	if len(outcome.Uncertainties) > 0 {
		return string(outcome.Effect) + " (uncertain)"
	}
	return string(outcome.Effect)
}

// Decide evaluates call in a permission mode. If permissionMode is "", the settings select it.
func Decide(p *project.Project, call permissions.Call, permissionMode string) Answer {
	a := Answer{Call: call, Mode: permissionMode, Skipped: p.Settings.Skipped}
	if restriction := p.Settings.FindSettingDisablingMode(permissionMode); restriction != nil {
		a.Mode, a.ModeAt = "default", restriction.Span
	} else if permissionMode == "" {
		a.Mode, a.ModeAt = p.Settings.InitialPermissionMode()
	}
	policy := *p.Settings.Permissions
	policy.Mode = permissions.Mode(a.Mode)
	if skill := findCalledSkill(p, call); skill != nil {
		call.SkillNeedsApproval = len(skill.AllowRules) > 0 || skill.Hooks != nil && skill.Hooks.DeclaredCount > 0
	}
	a.Decision = policy.Decide(call)
	if !a.BeforeHooks {
		for _, event := range listHookEventsForDecision(a.Effect) {
			a.Hooks = append(a.Hooks, hooks.MatchHooks(p.Launch, p.Hooks(), event, call.Tool, call.Input)...)
		}
	}
	if a.Rule == nil || a.Rule.Effect != permissions.Deny {
		a.Outcome = a.WithUncertainties(a.describeDependencyOnHookResult(), a.describeHookMatcherTimeout(p),
			a.describeMissingCallInfo(p), a.describeDependencyOnSettings(p))
	}
	return a
}

func findCalledSkill(p *project.Project, call permissions.Call) *skills.Skill {
	if call.Tool != "Skill" {
		return nil
	}
	name := strings.TrimPrefix(call.PrimaryArgument(), "/")
	for _, skill := range p.Skills.Skills {
		if skill.ModelInvocable && name != "" && (skill.Name == name || skill.Alias == name) {
			return skill
		}
	}
	return nil
}

// listHookEventsForDecision returns the hook events that can fire for a call with that decision.
func listHookEventsForDecision(decision permissions.Effect) []string {
	switch decision {
	case permissions.Allow:
		return []string{"PreToolUse", "PostToolUse"}
	case permissions.Ask:
		return []string{"PreToolUse", "PermissionRequest", "PostToolUse"}
	}
	return []string{"PreToolUse"}
}

// describeDependencyOnHookResult, like the three functions below, returns a phrase that follows "depends on", or "".
func (a Answer) describeDependencyOnHookResult() string {
	for _, hook := range a.Hooks {
		if hook.Event != "PostToolUse" && !hook.Value.Get("async").IsTrue() {
			return "the result of a " + hook.Event + " hook"
		}
	}
	return ""
}

func (a Answer) describeHookMatcherTimeout(p *project.Project) string {
	for _, event := range listHookEventsForDecision(a.Effect) {
		if timedOut := hooks.FindHooksExceedingMatcherLimits(p.Hooks(), event, a.Call.Tool); len(timedOut) > 0 {
			return "the hook matcher " + quoteText(timedOut[0].Matcher) + ", whose evaluation timed out"
		}
	}
	return ""
}

var taskTools = []string{"TaskCreate", "TaskGet", "TaskList", "TaskUpdate", "TodoWrite"}

func (a Answer) describeMissingCallInfo(p *project.Project) string {
	tool := a.Call.Tool
	switch field := permissions.PrimaryArgumentField(tool); {
	case tool == "Grep" || tool == "Glob":
		if !p.Settings.Permissions.Decide(permissions.Call{Tool: "Bash"}).BeforeHooks {
			return "whether " + tool + " is available: it is not, unless Bash is denied or --allowedTools names it"
		}
	case slices.Contains(taskTools, tool):
		return "whether " + tool + " is available: with recent models it is not, unless --allowedTools names it"
	case slices.Contains(claude.ConditionalTools, tool):
		return "whether " + tool + " is available: it is not in claude -p on Linux"
	case tool == "EnterWorktree" && a.Call.Input.Get("path") != nil:
		return "the location of the worktree"
	case field != "" && tool != "WebSearch" && a.Call.Input == nil:
		return "the call's " + field
	case tool == "Skill" && a.Rule == nil && findCalledSkill(p, a.Call) == nil:
		return "the skill's definition: no skill that Claude may invoke has that name"
	}
	return ""
}

func (a Answer) describeDependencyOnSettings(p *project.Project) string {
	switch {
	case p.Settings.Stopped != nil:
		return "the managed settings, which prevent Claude Code from starting"
	case a.Call.Tool == "Bash" && p.Settings.Get("sandbox", "enabled").IsTrue() && a.Effect != permissions.Allow:
		return "whether the command runs in the sandbox, which skips the prompt"
	}
	return ""
}
