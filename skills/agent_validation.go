package skills

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"ccfg/core/check"
	"ccfg/core/document"
)

// findAgentSkipReasons returns why Claude Code skips the subagent def, or nil. In a plugin, every file is loaded.
func findAgentSkipReasons(def *definition) (skips []skipRecord) {
	if def.plugin != nil {
		return nil
	}
	problems := def.hooks.FatalProblems
	if problem := validateAgentNameAndDescription(def); problem != nil {
		problems = slices.Concat([]*check.Problem{problem}, problems)
	}
	if problems == nil {
		return nil
	}
	skip := newSkipRecord(notReported, KindAgent, def.file.Path, problems[0].Message)
	skip.Name, skip.IsProblem = def.frontmatter.IntendedFields.Get("name").Str(), true
	switch isDocumentation := isDocumentationFileName(path.Base(def.path)); {
	case def.frontmatter.LimitExceededProblem() != nil:
		skip.Reason, skip.Cause = "frontmatter exceeds ccfg's limits at", def.frontmatter.LimitExceededProblem().At
	case def.frontmatter.FindProblemThatDiscardsKeys() != nil:
		skip.Reason, skip.Cause = "invalid frontmatter at", def.frontmatter.FindProblemThatDiscardsKeys().At
	case isDocumentation && def.value("name") == nil:
		skip.Reason, skip.IsProblem = "no frontmatter with a name", false
	case def.frontmatter.IntendedFields == nil:
		// A file in a subdirectory is likely text that subagents share.
		skip.Reason, skip.IsProblem = "no frontmatter with a name", !strings.Contains(def.name, ":")
		skip.reason, skip.problem.At = agentWithoutFrontmatter, def.file.FileLevelSpan()
	default:
		for _, problem := range problems {
			skip.reason, skip.problem = invalidAgent, *problem
			skips = append(skips, skip)
			skip.Reason = "" // explain lists the file once
		}
		return skips
	}
	return []skipRecord{skip}
}

// validateAgentNameAndDescription returns the first problem with the name or description of the subagent def, or nil.
func validateAgentNameAndDescription(def *definition) *check.Problem {
	for _, key := range []string{"name", "description"} {
		switch value := def.value(key); {
		case value == nil:
			return newMissingKeyProblem(def, key)
		case value.Is(document.Null) || isString(value) && value.Text == "":
			return check.NewProblem(def.valueSpan(key), check.Quote(key)+" is empty", "add a value")
		case !isString(value):
			return def.newNotStringProblem(key)
		}
	}
	name := def.value("name")
	if err := ValidateName(KindAgent, name.Text); err != nil {
		return check.NewProblem(name.Span, fmt.Sprintf(`the name "%s" %s`, name.Text, err), "choose another name")
	}
	return nil
}

func newMissingKeyProblem(def *definition, key string) *check.Problem {
	quotedKey := check.Quote(key)
	for member := range def.frontmatter.Fields.EffectiveMembers() {
		if suggestion, fix := def.suggestKeyCorrection(member); suggestion == key {
			message := check.Quote(member.Key) + " is not " + quotedKey
			return check.NewProblem(member.KeySpan, message, "write "+quotedKey).WithFix(fix)
		}
	}
	summary, _, _ := strings.Cut(agentKeys.Field(key).Summary, ";")
	help := "add " + quotedKey + ": " + strings.ToLower(summary[:1]) + summary[1:]
	return check.NewProblem(def.file.FileLevelSpan(), "the frontmatter has no "+quotedKey, help)
}

// newNotStringProblem has a fix if the value of key is a number, or text in brackets that YAML parses as a list.
func (def *definition) newNotStringProblem(key string) *check.Problem {
	value := def.value(key)
	message := fmt.Sprintf(`"%s" is %s, not a string`, key, value.Kind)
	problem := check.NewProblem(def.valueSpan(key), message, "quote the value")
	raw := value.Span.Text()
	if value.Is(document.Number) || len(value.Items) == 1 && isSingleLine(value.Span) && raw[0] == '[' {
		problem.Fix = check.NewReplaceFix("quote the value", value.Span, document.QuoteYAML(raw))
	}
	return problem
}
