package rules

import (
	"slices"
	"strings"

	"ccfg/core/document"
)

// maxEntries is the longest "paths" value that is checked. A longer one is still used for matching.
const maxEntries = 1000

// analyzer diagnoses the entries of one Paths.
type analyzer struct {
	*Paths
	// dir is nil if the patterns are not compared with files.
	dir *baseDir
	// hasMatch[i] is set if entries[i] matches a file, and ruleLoads if an entry other than a negation does.
	hasMatch  []bool
	ruleLoads bool
}

// diagnoseEntries returns at most one diagnosis per entry. If dir is nil, it finds only errors that depend on no file.
func (p *Paths) diagnoseEntries(dir *baseDir) []*diagnosis {
	if len(p.entries) > maxEntries {
		return []*diagnosis{{category: unmatched, reason: tooManyEntries, at: p.At.EmptyAtStart()}}
	}
	a := analyzer{Paths: p, dir: dir, hasMatch: make([]bool, len(p.entries))}
	for i, e := range p.entries {
		a.hasMatch[i] = dir != nil && slices.ContainsFunc(p.listPatterns(e), func(pattern *Pattern) bool {
			return dir.findFirstMatch(pattern.formatGitignoreLine()) != ""
		})
		a.ruleLoads = a.ruleLoads || a.hasMatch[i] && !e.isNegation()
	}
	found := p.findNegationsParsedAsTags()
	var missplitItem *document.Value // its remaining entries are fragments of the same error
	for i, e := range p.entries {
		if e.item == missplitItem {
			continue
		}
		if d := a.diagnoseEntry(e, a.hasMatch[i]); d != nil {
			found = append(found, d)
			if d.category == misread || e.endsAtEscapedComma() {
				missplitItem = e.item
			}
		}
	}
	if len(found) == 0 && !slices.ContainsFunc(p.compiled, isNotNegated) {
		return []*diagnosis{{category: unmatchable, reason: onlyNegations, at: p.entries[0].at, disablesRule: true}}
	}
	return found
}

// diagnoseEntry returns the first error in e, or nil.
func (a analyzer) diagnoseEntry(e *patternEntry, hasMatch bool) *diagnosis {
	// A pattern that matches a file has no syntax error, however unusual it looks.
	if !hasMatch {
		if d := diagnoseYAMLSyntaxInPattern(e, a.At); d != nil {
			return d
		}
		if d := a.diagnoseSyntax(e); d != nil {
			d.disablesRule = len(a.entries) == 1 && !e.isNegation()
			return d
		}
	}
	if d := a.diagnoseBrackets(e); d != nil {
		return d
	}
	switch d := diagnoseGlobstar(e); {
	case d != nil, a.dir == nil:
		return d
	case e.isNegation():
		return a.diagnoseNegation(e)
	case hasMatch:
		return a.diagnoseUnanchored(e)
	}
	return a.diagnoseUnmatched(e)
}

func (e *patternEntry) newDiagnosis(c category, r reason) *diagnosis {
	return &diagnosis{category: c, reason: r, at: e.at, pattern: e.text}
}

// findNegationsParsedAsTags finds unquoted list items such as "- !src/x", which YAML parses as a tag.
func (p *Paths) findNegationsParsedAsTags() (found []*diagnosis) {
	for _, item := range p.items {
		if raw := item.Span.Text(); isLocalYAMLTag(raw) && !strings.ContainsAny(raw, " \n") {
			d := &diagnosis{category: ineffectiveNegation, reason: negationAsTag, at: item.Span, pattern: raw}
			found = append(found, d)
		}
	}
	return found
}

func isLocalYAMLTag(yaml string) bool {
	return strings.HasPrefix(yaml, "!") && !strings.HasPrefix(yaml, "!!")
}
