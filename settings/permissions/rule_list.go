package permissions

import (
	"strings"

	"ccfg/core/source"
)

// splitRuleList splits a string such as the value of allowed-tools at the commas and spaces outside parentheses.
func splitRuleList(list string) (entries []string) {
	start, inParentheses := 0, false
	for i := 0; i <= len(list); i++ {
		if i < len(list) && (inParentheses || list[i] != ',' && list[i] != ' ') {
			inParentheses = list[i] == '(' || inParentheses && list[i] != ')'
			continue
		}
		if text := strings.TrimSpace(list[start:i]); text != "" {
			entries = append(entries, text)
		}
		start = i + 1
	}
	return entries
}

// ParseList parses each entry of list. at is the source span of list, including any quotes.
func ParseList(list string, at source.Span, origin Origin) []*Rule {
	var rules []*Rule
	rest := at
	for _, entry := range splitRuleList(list) {
		entrySpan := at
		if i := strings.Index(rest.Text(), entry); i >= 0 {
			entrySpan = rest.Sub(i, i+len(entry))
			rest.Start = entrySpan.End
		}
		rules = append(rules, Parse(entry, entrySpan, origin))
	}
	return rules
}
