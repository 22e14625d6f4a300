package explainview

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ccfg/core/check"
	"ccfg/core/sanitize"
	"ccfg/core/sliceutil"
	"ccfg/internal/engine/can"
	"ccfg/internal/engine/explain"
	"ccfg/internal/output/canview"
	"ccfg/internal/output/terminal"
	"ccfg/mcpconfig"
	"ccfg/settings"
	"ccfg/skills"
)

// printSection prints rows. A collapsed section has only the first few names, and the rows that have a problem.
func (v *view) printSection(sectionID, title, note string, rows []row) {
	if len(rows) <= maxShortListRows || v.isExpanded(sectionID) {
		v.out.PrintSection(title, note, rows)
		return
	}
	names := strings.Join(sliceutil.Map(rows[:maxShortListRows], func(r row) string { return r[0].Text }), ", ")
	v.out.PrintHeading(title, note)
	v.out.PrintLine("  %s and %s more; --show %s", names, check.FormatNumber(len(rows)-maxShortListRows), sectionID)
	problemRows := sliceutil.Filter(rows, func(r row) bool { return slices.Contains(r, ignoredFrontmatterCell) })
	v.out.PrintIndentedTable(problemRows)
}

func (v *view) printSkills() {
	listing := v.Skills.Listing
	note := fmt.Sprintf("listing uses %s of %s characters, including bundled skills",
		check.FormatNumber(listing.ConfiguredSize+listing.BundledSize), check.FormatNumber(listing.Budget))
	if len(listing.NameOnly) > 0 {
		note += "; " + check.FormatNumber(len(listing.NameOnly)) + " listed by name only"
	}
	v.printSection("skills", "Skills and commands", note, sliceutil.Map(v.Skills.Skills, v.newSkillRow))
	v.printSection("skills", "Skills activated on read", "", sliceutil.Map(v.ReadSkills, v.newSkillRow))
}

func (v *view) newSkillRow(skill *skills.Skill) row {
	invoker, context := "nobody", "inline"
	switch {
	case skill.UserInvocable && skill.ModelInvocable:
		invoker = "user or model"
	case skill.UserInvocable:
		invoker = "user only"
	case skill.ModelInvocable:
		invoker = "model only"
	}
	if skill.Forked {
		context = strings.TrimSuffix("forked into "+skill.Agent, " into ")
		if skill.Agent != "" && !v.Skills.HasAgent(skill.Agent) {
			context = "forked into general-purpose (" + check.Quote(skill.Agent) + " is unknown)"
		}
	}
	var grants []string
	if len(skill.AllowRules) > 0 {
		grants = append(grants, "pre-approves "+strings.Join(v.redactRules(skill.AllowRules), ", "))
	}
	if len(skill.DenyRules) > 0 {
		grants = append(grants, "denies "+strings.Join(v.redactRules(skill.DenyRules), ", "))
	}
	note := terminal.Plain.Apply(strings.Join(grants, "; "))
	if hasIgnoredFrontmatter(skill.Source) {
		note = ignoredFrontmatterCell
	}
	return row{{Text: "/" + skill.Name}, newScopeCell(skill.Scope), {Text: invoker}, {Text: context}, note}
}

func (v *view) newAgentRow(agent *skills.Agent) row {
	tools := cmp.Or(strings.Join(v.redactValues(agent.Source, agent.Tools), ", "), "no tools")
	if agent.AllTools {
		disallowed := strings.Join(v.redactValues(agent.Source, agent.DisallowedTools), ", ")
		tools = strings.TrimSuffix("all tools except "+disallowed, " except ")
	}
	return row{{Text: agent.Name}, newScopeCell(agent.Scope), {Text: tools}}
}

func newServerRow(server *mcpconfig.Server) row {
	var variables terminal.Styled
	separator := "needs "
	for _, variable := range server.Variables {
		state := " (unset)"
		switch {
		case variable.Set:
			state = " (set)"
		case variable.HasDefault:
			state = " (unset, has a default)"
		default:
			variables.Style = terminal.Yellow
		}
		variables.Text += separator + variable.Name + state
		separator = ", "
	}
	return row{{Text: server.Name}, newScopeCell(server.Scope), {Text: server.Transport}, variables}
}

// newSettingsRow counts the rules and hooks of file that are in effect after trust and managed restrictions apply.
func (v *view) newSettingsRow(file *settings.File) row {
	counts := map[string]int{}
	for _, rule := range v.Settings.Permissions.Rules {
		if rule.At.File == file.Source && !rule.IsUnmatchable() {
			counts[string(rule.Effect)+" rule"]++
		}
	}
	for _, hook := range v.Settings.Hooks {
		if hook.At.File == file.Source && !hook.IsUnreachable() {
			counts["hook"]++
		}
	}
	var totals []string
	for _, noun := range []string{"deny rule", "ask rule", "allow rule", "hook"} {
		if counts[noun] > 0 {
			totals = append(totals, check.FormatCount(counts[noun], noun))
		}
	}
	return row{{Text: v.out.FormatPath(file.Source.Path)}, newScopeCell(file.Scope), {Text: strings.Join(totals, ", ")}}
}

func (v *view) printReadAndEditPermissions(target explain.Target) {
	v.out.PrintHeading("Access to "+v.out.FormatPath(target.Path), "")
	var rows []row
	for _, answer := range []can.Answer{target.Read, target.Edit} {
		decision, reason := can.FormatOutcome(answer.Outcome), canview.FormatReason(answer.Outcome, v.out.Paths)
		rows = append(rows, row{{Text: answer.Call.Tool}, terminal.Bold.Apply(decision), {Text: reason}})
		for _, hook := range answer.Hooks {
			command := sanitize.Shorten(v.redactor.Redact(hook.Command, hook.At.File), 80)
			description := hook.Event + " runs " + command + " (" + v.out.FormatFileLine(hook.At) + ")"
			rows = append(rows, row{{}, {Text: "hook"}, {Text: description}})
		}
	}
	v.out.PrintIndentedTable(rows)
}
