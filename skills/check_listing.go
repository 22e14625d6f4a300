package skills

import (
	"fmt"
	"slices"

	"ccfg/core/check"
	"ccfg/core/document"
	"ccfg/core/suggest"
)

func newSkillListingChecks() []inventoryCheck {
	validSkill := newValidSkillExample(exampleSkillPath)
	withSettings := func(text string) check.Example { return validSkill.WithFiles(".claude/settings.json", text+"\n") }
	return []inventoryCheck{{
		ID: "missing-skill-description", Severity: check.Warning,
		Summary: "A skill or command has no usable description",
		Doc: "Claude selects a skill by its description. If that is missing, empty, a list or a map, the first line " +
			"of the body is used instead. In a plugin, Claude cannot invoke the skill at all.",
		Fix: "Quotes a description in brackets.",
		Bad: newSkillExample("description: [Deploy the site]"), Good: validSkill,
		Run: forEachSkill(checkMissingDescription),
	}, {
		ID: "long-skill-description", Severity: check.Warning,
		Summary: "A description is truncated in the skill listing",
		Doc:     "`description` plus `when_to_use` is truncated to 1,536 characters, or to `skillListingMaxDescChars`.",
		Bad:     withSettings(`{"skillListingMaxDescChars": 10}`), Good: validSkill,
		Run: forEachSkill(checkDescriptionLength),
	}, {
		ID: "skill-listing-over-budget", Severity: check.Info,
		Summary: "Some skills are listed to Claude without their description",
		Doc: "The skill listing has a budget of 30,000 characters on the default model and 8,000 on a model with a " +
			"200k context. The bundled skills use about 6,500. A description that does not fit is omitted.",
		Bad: withSettings(`{"skillListingBudgetFraction": 0.002}`), Good: validSkill,
		Run: checkSkillListingSizeLimit,
	}, {
		ID: "dead-skill-override", Severity: check.Warning,
		Summary: "An entry of skillOverrides does not apply to the intended skill",
		Doc: "`skillOverrides` matches the name of a skill's directory or a command's file. It does not match a " +
			"skill's `name`, or the skills of plugins.",
		Bad:  withSettings(`{"skillOverrides": {"depoly": "off"}}`),
		Good: withSettings(`{"skillOverrides": {"deploy": "off"}}`),
		Run:  checkSkillOverrides,
	}}
}

func checkMissingDescription(_ *Inventory, s *Skill, report check.Report) {
	const key = "description"
	if s.textValue(key) != "" || s.isReadme() || s.isValueMisparsed(key) || s.hasMisspelledKey(key) {
		return
	}
	severity := check.Info
	consequence := fmt.Sprintf(`this %s is described as "%s"`, s.kind, deriveDescriptionFromBody(s.definition))
	if s.plugin != nil && !s.hasDescription() && !s.isModelInvocationDisabled() {
		consequence = "Claude cannot invoke this " + s.kind
		if s.kind == KindSkill {
			severity = check.Warning
		}
	}
	const help = `add a "description" that says what it does and when to use it`
	problem := check.NewProblem(s.valueSpan(key), "there is no description", help)
	if s.value(key).Type() > document.String {
		severity, problem = check.Warning, s.newNotStringProblem(key)
	}
	report(problem.ToFinding(consequence).WithSeverity(severity))
}

func checkDescriptionLength(inv *Inventory, s *Skill, report check.Report) {
	limit := inv.getMaxDescriptionLength()
	if !s.ModelInvocable || len(s.Description) <= limit {
		return
	}
	if length := countUTF16Units(s.Description); length > limit {
		const format = "the description has %s characters, so Claude sees only the first %s"
		const help = "put the most important information first, and move the rest into the body"
		message := fmt.Sprintf(format, check.FormatNumber(length), check.FormatNumber(limit))
		report.WithExtent(check.Extent{Size: length - limit})(newFinding(s.valueSpan("description"), message, help))
	}
}

func checkSkillListingSizeLimit(inv *Inventory, report check.Report) {
	skills := inv.rootCatalog.Skills
	listing := inv.measureSkillListing(skills)
	if listing.NameOnly == nil {
		return
	}
	first := skills[slices.IndexFunc(skills, func(skill *Skill) bool { return skill.Name == listing.NameOnly[0] })]
	const format = "the skill listing exceeds its budget of %s characters, so Claude sees no description of %s"
	const help = `shorten descriptions, set "disable-model-invocation", or raise "skillListingBudgetFraction"`
	message := fmt.Sprintf(format, check.FormatNumber(listing.Budget), formatQuotedList(listing.NameOnly))
	excess := listing.ConfiguredSize + listing.BundledSize - listing.Budget
	report.WithExtent(check.Extent{Size: excess})(newFinding(first.valueSpan("description"), message, help))
}

// checkSkillOverrides reports an unknown name only if it resembles a known one, because it may be a user's skill.
func checkSkillOverrides(inv *Inventory, report check.Report) {
	overrides := inv.layers.MergeObjectMembers("skillOverrides")
	if len(overrides) == 0 {
		return
	}
	skillsByName := map[string]*Skill{}
	for _, skill := range inv.skills {
		skillsByName[skill.Alias] = skill
	}
	for _, skill := range inv.skills {
		skillsByName[skill.Name] = skill
	}
	for _, override := range overrides {
		var cause, help string
		name := override.Key
		switch skill := skillsByName[name]; {
		case name == "" || IsBuiltIn(KindSkill, name):
		case skill == nil:
			if suggestion,
				ok := suggest.FindClosest(name, suggest.SelectAlphabeticalNeighbors(name, inv.SkillNames)); ok {
				cause, help = "is not a known skill", suggest.DidYouMean(suggestion)
			}
		case skill.plugin != nil:
			cause, help = "belongs to a plugin", `disable the plugin in "enabledPlugins"`
		case skill.Name != name:
			cause, help = "is only an alias", "write "+check.Quote(skill.Name)
		}
		if cause != "" {
			report(newFinding(override.KeySpan, fmt.Sprintf(`"%s" %s, so this override is ignored`, name, cause), help))
		}
	}
}
