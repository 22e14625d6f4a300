package skills

import (
	"fmt"
	"slices"

	"ccfg/core/check"
	"ccfg/core/frontmatter"
	"ccfg/rules"
)

func newFrontmatterChecks() []inventoryCheck {
	const triageBody = "Read the issue first."
	return []inventoryCheck{{
		ID: "lost-skill-frontmatter", Severity: check.Error,
		Summary: "Claude Code cannot parse the frontmatter of a skill, command or subagent",
		Doc: "Frontmatter must start on line 1, ends at the next `---` even within a line, and must be valid YAML " +
			"after Claude Code's single repair attempt. Otherwise its keys are silently ignored. A skill or command " +
			"still loads, without `disable-model-invocation` or its tool rules, so Claude can invoke it. A subagent " +
			"does not load, or in a plugin runs with all tools. ccfg skips frontmatter over 128 KiB with a warning.",
		Fix:  "Quotes the value, converts it to a block scalar, or corrects the fences.",
		Bad:  newSkillExample("description: \"Ship it\" to production\ndisable-model-invocation: true"),
		Good: newSkillExample("description: '\"Ship it\" to production'\ndisable-model-invocation: true"),
		Run:  checkDiscardedFrontmatter,
	}, {
		ID: "misread-skill-value", Severity: check.Error,
		Summary: "YAML discards or changes part of a value in a skill, command or subagent",
		Doc: "In an unquoted value, ` #` starts a comment, and a leading `!word` or `&word` is discarded. If another " +
			"line triggers Claude Code's repair, a trailing comment becomes part of the value instead, so " +
			"`true # note` is treated as false. That is an error if it changes who can invoke the skill.",
		Fix:  "Quotes the value, or the line that triggers the repair.",
		Bad:  newFileExample(exampleSkillPath, "description: Triage issue #42 and its duplicates", triageBody),
		Good: newFileExample(exampleSkillPath, `description: "Triage issue #42 and its duplicates"`, triageBody),
		Run:  forEachDefinition(checkMisparsedYAMLValues),
	}, {
		ID: "repaired-skill-frontmatter", Severity: check.Info,
		Summary: "The frontmatter of a skill, command or subagent works only because Claude Code repairs it",
		Doc: "Claude Code quotes values such as `Use when: x` and parses again. Other programs reject the file, and " +
			"the repair breaks any block scalar that is added later.",
		Fix:  "Quotes the value.",
		Bad:  newSkillExample("description: Use when: asked to deploy"),
		Good: newSkillExample(`description: "Use when: asked to deploy"`),
		Run:  forEachDefinition(checkRepairedFrontmatter),
	}}
}

func checkDiscardedFrontmatter(inv *Inventory, report check.Report) {
	for _, def := range inv.definitions {
		if problem := def.frontmatter.FindProblemThatDiscardsKeys(); problem != nil && hasKnownFrontmatterKey(def) {
			report.WithExtent(def.frontmatter.MeasureDiscardedFields())(problem.ToFinding(describeDiscardedKeys(def,
				problem)))
		} else if problem := def.frontmatter.LimitExceededProblem(); problem != nil {
			report(problem.ToFinding("ccfg cannot check it").WithSeverity(check.Warning))
		}
	}
}

// hasKnownFrontmatterKey distinguishes frontmatter from plain text that resembles it.
func hasKnownFrontmatterKey(def *definition) bool {
	isIntended := func(key string) bool { return def.frontmatter.IntendedFields.Get(key) != nil }
	return slices.ContainsFunc(def.keySchema().FieldNames(), isIntended)
}

// describeDiscardedKeys returns the most severe consequence of problem, which discards frontmatter.
func describeDiscardedKeys(def *definition, problem *frontmatter.Problem) string {
	const disableKey = "disable-model-invocation"
	keys := def.frontmatter.DiscardedKeys()
	ignored := formatQuotedList(keys) + " is ignored"
	if len(keys) > 1 {
		ignored = formatQuotedList(keys) + " are ignored"
	}
	switch {
	case def.isSkipped:
		return "this subagent is not loaded"
	case keys == nil:
		return fmt.Sprintf(`the rest of "%s" is ignored`, problem.Key)
	case def.kind == KindAgent && slices.Contains(keys, "tools"):
		return ignored + " and this subagent has all tools"
	case def.kind == KindAgent:
		return ignored
	case def.plugin != nil && !def.hasDescription():
		return ignored + " and Claude cannot invoke this " + def.kind
	case slices.Contains(keys, disableKey) && isTruthy(scalarText(def.frontmatter.IntendedFields.Get(disableKey))):
		return ignored + " and " + describeEffectOfFalseValue(def, disableKey)
	case slices.Contains(keys, "description"):
		return fmt.Sprintf(`%s and Claude sees the description "%s"`, ignored, deriveDescriptionFromBody(def))
	}
	return ignored
}

// isValueMisparsed reports whether the value of key already has a finding for its YAML syntax.
func (def *definition) isValueMisparsed(key string) bool {
	return slices.ContainsFunc(def.frontmatter.Problems, func(problem frontmatter.Problem) bool {
		return problem.Kind == frontmatter.Misread && problem.Key == key
	})
}

func checkMisparsedYAMLValues(_ *Inventory, def *definition, report check.Report) {
	for _, problem := range def.frontmatter.Problems {
		key := problem.Key
		if problem.Kind != frontmatter.Misread || def.keySchema().Field(key) == nil ||
			isPathsKeyWithProblems(def, key) {
			continue
		}
		severity, consequence := check.Warning, "the parsed value of "+check.Quote(key)+" differs from its text"
		switch {
		case key == "disable-model-invocation", key == "user-invocable":
			if def.isValidValue(key, def.value(key)) {
				continue
			}
			severity, consequence = check.Error, describeEffectOfFalseValue(def, key)
		case key == "description", key == "when_to_use":
			consequence = "Claude sees only " + check.Quote(def.textValue(key))
		case key == "argument-hint", slices.Contains(cosmeticKeys, key):
			severity = check.Info
		}
		report(problem.ToFinding(consequence).WithSeverity(severity))
	}
}

func isPathsKeyWithProblems(def *definition, key string) bool {
	return key == "paths" && def.supportsPathsKey() && len(rules.ParsePaths(def.file).Problems()) > 0
}

func checkRepairedFrontmatter(_ *Inventory, def *definition, report check.Report) {
	for _, problem := range def.frontmatter.Problems {
		// The official examples use "argument-hint: [a] [b]".
		isExempt := problem.Key == "argument-hint" || isPathsKeyWithProblems(def, problem.Key)
		if problem.Kind == frontmatter.NeedsRepair && !isExempt {
			report(problem.ToFinding("it works only because Claude Code repairs it"))
		}
	}
}
