package permissions

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"ccfg/core/check"
	"ccfg/core/claude"
	"ccfg/core/parallel"
)

// Inventory contains every rule of a repository's settings, skills and commands.
type Inventory struct {
	Launch *claude.Launch
	// Rules are in source order.
	Rules []*Rule
	Names claude.DefinedNames

	once sync.Once
	// Each rule is either in validRules or has one entry in findingsByCheckID.
	validRules        []*Rule
	findingsByCheckID map[string][]check.Finding
	// rulesByProject contains only the rules of settings files, by getProjectDirOrFilePath.
	rulesByFile, rulesByProject map[string][]*Rule
	policies                    parallel.Memo[string, *Policy]
}

// ensureRulesDiagnosed fills the unexported fields of s on its first call, and returns s.
func (s *Inventory) ensureRulesDiagnosed() *Inventory {
	s.once.Do(func() {
		findings := map[string][]check.Finding{}
		s.findingsByCheckID, s.rulesByFile, s.rulesByProject = findings, map[string][]*Rule{}, map[string][]*Rule{}
		for _, r := range s.Rules {
			s.rulesByFile[r.At.Path()] = append(s.rulesByFile[r.At.Path()], r)
			if r.Key == "" {
				s.rulesByProject[r.getProjectDirOrFilePath()] = append(s.rulesByProject[r.getProjectDirOrFilePath()], r)
			}
		}
		for rest := s.Rules; len(rest) > 0; {
			r, fragmentCount := rest[0], 1+countFragmentsSplitOffFirstRule(rest)
			if fragmentCount == 2 && strings.HasPrefix(rest[1].Text, "(") {
				findings[spaceBeforeBracketID] = append(findings[spaceBeforeBracketID],
					newRuleSplitBySpaceFinding(r, rest[1]))
			} else if p := r.findProblem(s.Launch); p != nil {
				findings[p.checkID] = append(findings[p.checkID], s.newFinding(r, p, fragmentCount > 1))
			} else {
				s.validRules = append(s.validRules, r)
			}
			rest = rest[fragmentCount:]
		}
	})
	return s
}

// maxFragmentCount limits the search for the end of a split entry.
const maxFragmentCount = 50

// countFragmentsSplitOffFirstRule counts the frontmatter entries that a space or a comma split off rules[0].
func countFragmentsSplitOffFirstRule(rules []*Rule) int {
	first := rules[0]
	isList, isUnclosed := strings.HasPrefix(first.Text, "["), first.syntaxError == unbalancedParentheses
	for i, next := range rules[1:min(len(rules), maxFragmentCount)] {
		switch {
		case first.Key == "" || next.Origin != first.Origin || next.At.Path() != first.At.Path():
			return 0
		case isList && strings.HasSuffix(next.Text, "]"),
			!isList && isUnclosed && strings.HasSuffix(next.Text, ")") && !strings.Contains(next.Text, "("):
			return i + 1
		case isList || isUnclosed: // the entry continues
		case !first.IsMalformed() && isIdentifier(first.Text) && strings.HasPrefix(next.Text, "("):
			return 1
		default:
			return 0
		}
	}
	return 0
}

// maxComparedRules limits pairwise comparison, which takes quadratic time.
const maxComparedRules = 2_000

// getProjectDirOrFilePath identifies the rules that apply together with r: those of its directory, or of its file for a
// template.
func (r *Rule) getProjectDirOrFilePath() string { return cmp.Or(r.Base, r.At.Path()) }

// getPolicyOfRuleFile returns the policy of the rules in the same file as r.
func (s *Inventory) getPolicyOfRuleFile(r *Rule) *Policy {
	return s.getCachedPolicy("file "+r.At.Path(), s.rulesByFile[r.At.Path()], nil)
}

// getPolicyOfRuleProject returns the policy of the settings that apply wherever r does: its project's and the user's.
func (s *Inventory) getPolicyOfRuleProject(r *Rule) *Policy {
	key := r.getProjectDirOrFilePath()
	return s.getCachedPolicy("project "+key, s.rulesByProject[key], s.rulesByProject[s.Launch.ConfigDir()])
}

// getCachedPolicy returns the policy of both lists, or an empty one if either exceeds maxComparedRules.
func (s *Inventory) getCachedPolicy(cacheKey string, ownRules, userRules []*Rule) *Policy {
	return s.policies.Get(cacheKey, func() *Policy {
		if len(ownRules) > maxComparedRules || len(userRules) > maxComparedRules {
			return NewPolicy(s.Launch, nil)
		}
		return NewPolicy(s.Launch, slices.Concat(ownRules, userRules))
	})
}
