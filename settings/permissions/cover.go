package permissions

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// wildcardSample replaces a wildcard in a sample call. No rule contains it, so only a wildcard matches it.
const wildcardSample = "\ufffc"

// findCoveringRule returns a rule with effect that matches a sample call generated from r, or nil.
func (p *Policy) findCoveringRule(effect Effect, r *Rule) *Rule {
	if toolRule := p.findToolRule(effect, r.Tool); toolRule != nil || r.Content == "" {
		return toolRule
	}
	switch r.Tool {
	case "Read", "Edit":
		return p.findRuleMatchingSamplePath(r.Tool, effect, r)
	case "Bash":
		sample := strings.Join(r.command.segments, wildcardSample)
		if r.command.form == prefixForm {
			sample = r.command.text + " " + wildcardSample
		}
		sample = cmp.Or(sample, r.Content)
		return p.findContentRule(effect, r.Tool, func(other *Rule) bool { return other.command.matches(sample) })
	}
	return p.findContentRule(effect, r.Tool, func(other *Rule) bool { return other.Content == r.Content })
}

// findRuleMatchingSamplePath returns the path rule for a sample path that r matches, ignoring any leading "!".
func (p *Policy) findRuleMatchingSamplePath(tool string, effect Effect, sampleSource *Rule) *Rule {
	_, line := sampleSource.parsePathPattern()
	if strings.HasSuffix(sampleSource.Content, "/**") && line != "/**" {
		line += "/**"
	}
	line = strings.NewReplacer("**", wildcardSample+"/"+wildcardSample, "*", wildcardSample).Replace(line)
	line = strings.TrimPrefix(line, "!")
	return p.findLexicalPathRule(tool, effect, path.Join(sampleSource.resolvePatternBaseDir(p.launch), line))
}

// CoversRule reports whether a rule with effect provably matches every call that r matches.
func (p *Policy) CoversRule(effect Effect, r *Rule) bool {
	if len(p.Rules) > maxComparedRules {
		return false
	}
	cover := p.findCoveringRule(effect, r)
	switch {
	case cover == nil || r.IsNegatedPathRule():
		return false
	case r.Tool == "Bash":
		return true
	case !r.isPathRule():
		return cover.Content == "" || cover.Content == r.Content
	case cover.Content == "":
		return r.Tool != "Edit" // Edit(path) also applies to Write
	}
	// One sample is conclusive only if r names a single location and the policy has no exception.
	location := strings.TrimSuffix(r.Content, "/**")
	isSingleLocation := strings.Contains(strings.Trim(location, "./"), "/") && !strings.ContainsAny(location, "*?[")
	isConclusive := isSingleLocation || cover.Content == r.Content && effect != Allow
	return isConclusive && !slices.ContainsFunc(p.Rules, (*Rule).IsNegatedPathRule)
}

// IsIneffectiveNegation reports whether r is an exception that excludes no file at its position.
func (p *Policy) IsIneffectiveNegation(r *Rule) bool {
	return r.IsNegatedPathRule() && len(p.Rules) <= maxComparedRules &&
		(p.isFirstInPathList(r) || p.findRuleMatchingSamplePath(r.Tool, r.Effect, r) != nil)
}

// isFirstInPathList reports whether no rule precedes r that it could negate.
func (p *Policy) isFirstInPathList(r *Rule) bool {
	return slices.ContainsFunc(p.pathLists, func(list *pathRuleList) bool { return list.rules[0] == r })
}
