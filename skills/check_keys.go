package skills

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ccfg/core/check"
	"ccfg/core/document"
	"ccfg/core/schema"
	"ccfg/core/source"
	"ccfg/core/suggest"
)

func newFrontmatterKeyChecks() []inventoryCheck {
	validAgent := newAgentExample("tools: Read, Grep")
	return []inventoryCheck{{
		ID: "misspelled-skill-key", Severity: check.Error,
		Summary: "A key of a skill, command or subagent is misspelled, so Claude Code ignores it",
		Doc: "Keys must match exactly, and differ by kind: a subagent has `tools` and `disallowedTools`, and a skill " +
			"has `allowed-tools` and `disallowed-tools`. It is an error if the ignored key is a restriction.",
		Fix: "Renames the key, unless that would pre-approve or run something.",
		Bad: newAgentExample("allowed-tools: Read, Grep"), Good: validAgent,
		Run: forEachDefinition(checkMisspelledKeys),
	}, {
		ID: "unknown-skill-key", Severity: check.Info,
		Summary: "A skill, command or subagent has an unknown key",
		Doc: "Claude Code ignores unknown keys. The key may be intended for another program, or be newer than ccfg. " +
			"Metadata such as `version`, `author` and `tags` is not reported.",
		Bad:  newDescribedSkillExample("triggers: ship, release"),
		Good: newDescribedSkillExample("when_to_use: When asked to ship or release"),
		Run:  forEachDefinition(checkUnknownKeys),
	}, {
		ID: "invalid-skill-value", Severity: check.Error,
		Summary: "A key of a skill, command or subagent has an invalid value",
		Doc: "An invalid value is silently ignored, except that `model` is sent to the API unchanged. Only " +
			"`context: fork` forks. For `disable-model-invocation` and `user-invocable`, anything but `true`, `yes`, " +
			"`on` and `1` is false. That is an error: a typo lets Claude invoke the skill, or hides it from the user.",
		Fix: "Corrects the case or the hyphens of the value, unless that would approve more.",
		Bad: newDescribedSkillExample("context: Fork"), Good: newDescribedSkillExample("context: fork"),
		Run: forEachDefinition(checkFrontmatterValues),
	}, {
		ID: "repeated-skill-key", Severity: check.Info,
		Summary: "A skill, command or subagent has a duplicate key",
		Doc:     "Claude Code uses the last value and does not merge them. Most other YAML parsers reject the file.",
		Bad:     newAgentExample("tools: Read\ntools: Grep"), Good: validAgent,
		Run: forEachDefinition(checkDuplicateKeys),
	}}
}

func checkDuplicateKeys(_ *Inventory, def *definition, report check.Report) {
	for overridden, effective := range def.frontmatter.Fields.OverriddenAndEffectivePairs() {
		message := fmt.Sprintf(`duplicate key "%s", so this value is ignored`, overridden.Key)
		finding := newFinding(overridden.KeySpan, message, "merge the two entries, or remove one")
		finding.Notes = []check.Note{{At: effective.KeySpan, Message: "this value takes effect"}}
		report(finding)
		return
	}
}

func checkMisspelledKeys(inv *Inventory, def *definition, report check.Report) {
	for member := range def.frontmatter.Fields.EffectiveMembers() {
		suggestion, fix := def.suggestKeyCorrection(member)
		if suggestion == "" {
			continue
		}
		severity, consequence := describeEffectOfIgnoredKey(def, suggestion, member.Value)
		// "tools" may list something else, such as the programs that the skill supports.
		if member.Key == "tools" && listToolNames(inv.parseToolEntries(def, member.Key)) == nil {
			severity, consequence = check.Info, "it is ignored"
		}
		help := "write " + check.Quote(suggestion)
		if def.value(suggestion) != nil {
			help = "remove it, or merge it into " + check.Quote(suggestion)
		}
		message := fmt.Sprintf(`"%s" is not a %s key, so %s`, member.Key, formatDefinitionKind(def.kind), consequence)
		report(check.Finding{At: member.KeySpan, Severity: severity, Message: message, Help: help, Fix: fix})
	}
}

// describeEffectOfIgnoredKey returns the effect of ignoring value, which was intended for key.
func describeEffectOfIgnoredKey(def *definition, key string, value *document.Value) (check.Severity, string) {
	text := scalarText(value)
	isEmpty := text == "" && len(value.Items) == 0
	isDefault := key == "disable-model-invocation" && !isTruthy(text) || key == "user-invocable" && isTruthy(text) ||
		key == "tools" && text == "*"
	switch {
	case def.value(key) != nil:
		return check.Warning, "only " + check.Quote(key) + " takes effect"
	case isEmpty, isDefault, slices.Contains(cosmeticKeys, key), key == "name" && def.kind != KindAgent:
		return check.Info, "it is ignored"
	}
	switch key {
	case "disable-model-invocation":
		return check.Error, describeEffectOfFalseValue(def, key)
	case "tools":
		return check.Error, "this subagent has all tools"
	case "disallowed-tools", "disallowedTools":
		return check.Error, "these tools remain available"
	case "allowed-tools":
		return check.Warning, "it neither pre-approves nor restricts any tool"
	case "user-invocable":
		return check.Warning, "/" + def.name + " remains in the menu"
	case "paths":
		return check.Warning, "this skill is always available"
	}
	return check.Warning, "it is ignored"
}

// describeEffectOfFalseValue returns the effect of a false value for key, "user-invocable" or
// "disable-model-invocation".
func describeEffectOfFalseValue(def *definition, key string) string {
	if key == "user-invocable" {
		return "the user cannot invoke /" + def.name
	}
	return "Claude can invoke /" + def.name + " automatically"
}

func checkUnknownKeys(_ *Inventory, def *definition, report check.Report) {
	var unknown []string
	var firstSpan source.Span
	for member := range def.frontmatter.Fields.EffectiveMembers() {
		suggestion, _ := def.suggestKeyCorrection(member)
		if suggestion == "" && !def.isKnownKey(member.Key) && !slices.Contains(metadataKeys, member.Key) {
			unknown, firstSpan = append(unknown, member.Key), cmp.Or(firstSpan, member.KeySpan)
		}
	}
	if unknown != nil {
		message := "Claude Code ignores " + formatQuotedList(unknown) + " in a " + formatDefinitionKind(def.kind)
		report(newFinding(firstSpan, message, "move any information for Claude into the description or the body"))
	}
}

func checkFrontmatterValues(_ *Inventory, def *definition, report check.Report) {
	for member := range def.frontmatter.Fields.EffectiveMembers() {
		key, value := member.Key, member.Value
		isEmpty := value.Is(document.Null) || isString(value) && scalarText(value) == ""
		switch {
		case def.keySchema().Field(key) == nil, def.isValueMisparsed(key), def.isIgnoredInPlugin(key):
		case isEmpty && key != "user-invocable":
		case !def.isValidValue(key, value):
			report(newInvalidValueFinding(def, key, value))
		case key == "arguments" && strings.Contains(value.Str(), ","):
			before, _, _ := strings.Cut(value.Text, ",")
			name := before[strings.LastIndexByte(before, ' ')+1:]
			message := `a comma in "arguments" becomes part of the name, so "$` + name + `" is not substituted`
			report(newWarning(def.valueSpan(key), message, "separate the names with spaces only"))
		case isString(value), isList(value):
		case key == "allowed-tools", key == "disallowed-tools", key == "disallowedTools":
			message := fmt.Sprintf(`"%s" is %s, so it is ignored`, key, value.Kind)
			report(newWarning(def.valueSpan(key), message, `list the tools, as in "Read, Grep"`))
		}
	}
}

func newInvalidValueFinding(def *definition, key string, value *document.Value) check.Finding {
	severity, consequence := check.Warning, "it is ignored"
	switch {
	case key == "disable-model-invocation", key == "user-invocable":
		severity, consequence = check.Error, "it is treated as false and "+describeEffectOfFalseValue(def, key)
	case key == "context":
		consequence = "this " + def.kind + " runs in the main conversation"
	case key == "model" && isString(value):
		consequence = "Claude Code requests a model with that name from the API"
	case key == "color":
		severity = check.Info
	}
	text, valueSchema := scalarText(value), def.keySchema().Lookup(key)
	expected := cmp.Or(check.FormatList(valueSchema.Enum, "or"), valueSchema.Description)
	message := fmt.Sprintf(`%s is not valid for "%s", so %s`, describeValue(value), key, consequence)
	help := suggest.FormatSuggestionOr(text, valueSchema.Enum, "write "+expected)
	finding := newFinding(def.valueSpan(key), message, help)
	if suggestion, ok := suggest.FindSpellingVariant(text, valueSchema.Enum); ok {
		finding.Help = "write " + check.Quote(suggestion)
		if grantsAccess := key == "memory" || key == "permissionMode" && suggestion != "plan"; !grantsAccess {
			finding.Fix = schema.NewSpellingFix(value.Span, text, suggestion)
		}
	}
	return finding.WithSeverity(severity)
}

func describeValue(value *document.Value) string {
	switch {
	case value.Is(document.Null):
		return "an empty value"
	case strings.Contains(value.Span.Text(), "\n") && isString(value):
		return "a multi-line string"
	case scalarText(value) != "":
		return check.Quote(scalarText(value))
	}
	return value.Kind.String()
}
