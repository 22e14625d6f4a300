package permissions

import (
	"cmp"
	"strings"

	"ccfg/core/check"
	"ccfg/core/document"
	"ccfg/core/schema"
	"ccfg/core/sliceutil"
)

// newFinding reports p for r. isSplitEntry is true if r is the first fragment of a split frontmatter entry.
func (s *Inventory) newFinding(r *Rule, p *ruleProblem, isSplitEntry bool) check.Finding {
	severity, consequence := check.Error, "denies nothing"
	switch {
	case r.Effect == Allow:
		severity, consequence = check.Warning, "allows nothing"
	case strings.HasPrefix(r.Content, "!"):
		severity, consequence = check.Warning, "excludes nothing"
	case r.Effect == Ask:
		consequence = "never prompts"
	}
	if p.maxSeverity != 0 && p.checkID != unknownToolID && p.checkID != deadNameRuleID {
		consequence = "may not match the intended calls"
	}
	finding := check.Finding{At: r.At, Severity: min(severity, cmp.Or(p.maxSeverity, severity)), Help: p.Help}
	finding.Message = check.Quote(r.Text) + " " + p.Message + ", so it " + consequence
	if isSplitEntry && r.syntaxError == unbalancedParentheses {
		finding.Help = "YAML splits items at each comma; write one Tool(pattern) for each pattern"
		return finding
	}
	replacements, isUnambiguous := p.resolveReplacements(s.Launch, r.Origin)
	if equivalent := s.findEquivalentRule(r, replacements); equivalent != nil {
		finding.Severity, finding.Help = check.Info, "remove it; "+check.Quote(equivalent.Text)+" already covers it"
	} else if len(replacements) > 0 {
		texts := sliceutil.Map(replacements, func(rule *Rule) string { return rule.Text })
		finding.Help = "write " + check.FormatList(sliceutil.Map(texts, check.Quote), "and")
		if isUnambiguous && r.Effect != Allow {
			finding.Fix = newReplaceRuleFix(finding.Help, r, texts)
		}
	}
	return finding
}

// findEquivalentRule returns another rule in the file of r if such rules already cover all replacements.
func (s *Inventory) findEquivalentRule(r *Rule, replacements []*Rule) (equivalent *Rule) {
	for _, intended := range replacements {
		if strings.HasPrefix(intended.Content, "!") {
			return nil
		}
		policy := s.getPolicyOfRuleFile(r)
		equivalent = policy.findCoveringRule(r.Effect, intended)
		if r.Tool == "Write" && intended.Tool == "Edit" {
			// Bare Write and a Read deny rule apply to the Write tool; bare Edit does not.
			editRule := policy.findRuleMatchingSamplePath("Edit", r.Effect, intended)
			equivalent = cmp.Or(editRule, policy.findToolRule(r.Effect, "Write"))
			if r.Effect == Deny {
				equivalent = cmp.Or(equivalent, policy.findRuleMatchingSamplePath("Read", Deny, intended))
			}
		}
		if equivalent == nil || equivalent == r {
			return nil
		}
	}
	return equivalent
}

// newReplaceRuleFix replaces r with replacementTexts. It returns nil if the frontmatter would need different quoting.
func newReplaceRuleFix(label string, r *Rule, replacementTexts []string) *check.Fix {
	text := strings.Join(replacementTexts, " ")
	if r.Key == "" {
		text = strings.Join(sliceutil.Map(replacementTexts, document.QuoteJSON), ","+schema.LeadingWhitespace(r.At))
	} else if r.At.Text() != r.Text || strings.Contains(text, ": ") || strings.Contains(text, " #") {
		return nil
	}
	return check.NewReplaceFix(label, r.At, text)
}

// newRuleSplitBySpaceFinding reports a frontmatter entry that a space splits into tool and pattern.
func newRuleSplitBySpaceFinding(tool, pattern *Rule) check.Finding {
	verb := "approves"
	if tool.Effect == Deny {
		verb = "denies"
	}
	entry := check.Quote(tool.Text + " " + pattern.Text)
	finding := check.Finding{
		At:      tool.At,
		Message: entry + " is parsed as two entries, so it " + verb + " every use of " + tool.Text,
		Help:    "write " + check.Quote(tool.Text+pattern.Text),
	}
	if tool.At.Text() == tool.Text && pattern.At.Text() == pattern.Text && tool.At.End < pattern.At.Start {
		finding.At.End = pattern.At.End
		gap := tool.At.File.Span(tool.At.End, pattern.At.Start)
		if tool.Effect == Allow && strings.Trim(gap.Text(), " ") == "" {
			finding.Fix = check.NewReplaceFix("remove the space", gap, "")
		}
	}
	return finding
}
