package hooks

import (
	"errors"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"ccfg/core/claude"
	"ccfg/core/syntax/jsregexp"
)

// matcher is the "matcher" of a group: a match-all, a list of exact names, or a regular expression.
type matcher struct {
	text  string
	names []string
	// regexp is nil unless text is a regular expression.
	regexp func() (*jsregexp.Regexp, error)
	// hasTimedOut is set after a timeout. The matcher is then not evaluated again.
	hasTimedOut atomic.Bool
	set         *Set
}

func newMatcher(matcherText string, hookSet *Set) *matcher {
	m := &matcher{text: matcherText, set: hookSet}
	switch {
	case m.isMatchAllPattern():
	case strings.ContainsFunc(matcherText, func(r rune) bool {
		return !isWordRune(r) && !strings.ContainsRune("- ,|", r)
	}):
		m.regexp = sync.OnceValues(func() (*jsregexp.Regexp, error) { return jsregexp.Compile(matcherText) })
	default:
		for name := range strings.FieldsFuncSeq(matcherText, func(r rune) bool { return r == '|' || r == ',' }) {
			if name = strings.TrimSpace(name); name != "" {
				m.names = append(m.names, name)
			}
		}
	}
	return m
}

func isWordRune(r rune) bool {
	return r == '_' || '0' <= r && r <= '9' || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z'
}

func (m *matcher) isMatchAllPattern() bool { return m.text == "" || m.text == "*" }

// matchesTool reports whether m matches tool. A regular expression is also tested against the tool's former name.
func (m *matcher) matchesTool(tool string) bool {
	subjects := []string{claude.CanonicalToolName(tool)}
	if subjects[0] == "Agent" {
		subjects = append(subjects, "Task")
	}
	matches, _ := m.matchesAny(subjects...)
	return matches
}

// MatchesTool reports whether a group whose matcher is matcherText runs for tool.
func MatchesTool(matcherText, tool string) bool {
	return newMatcher(matcherText, &Set{slowMatchTime: new(atomic.Int64)}).matchesTool(tool)
}

// matchesAny reports whether m matches one of subjects. If it returns an error, m matches nothing.
func (m *matcher) matchesAny(subjects ...string) (bool, error) {
	if m.regexp == nil {
		return m.isMatchAllPattern() || slices.ContainsFunc(m.names, func(name string) bool {
			return slices.Contains(subjects, claude.CanonicalToolName(name))
		}), nil
	}
	compiled, err := m.regexp()
	if err != nil {
		return false, err
	}
	for _, subject := range subjects {
		if found, err := m.matchWithinBudget(compiled, subject); found || err != nil {
			return found, err
		}
	}
	return false, nil
}

// The matchers of a Set or an Inventory share matchTimeBudget. Only matches over slowMatchThreshold count against it.
const (
	slowMatchThreshold = time.Millisecond
	matchTimeBudget    = 2 * jsregexp.MatchTimeout
)

func (m *matcher) matchWithinBudget(compiled *jsregexp.Regexp, subject string) (bool, error) {
	if m.hasTimedOut.Load() || time.Duration(m.set.slowMatchTime.Load()) > matchTimeBudget {
		return false, jsregexp.ErrTimeout
	}
	start := time.Now()
	found, err := compiled.Match(subject)
	if elapsed := time.Since(start); elapsed > slowMatchThreshold {
		m.set.slowMatchTime.Add(int64(elapsed))
	}
	if err != nil {
		m.hasTimedOut.Store(true)
	}
	return found, err
}

// isSharedTimeBudgetError reports whether err, returned by m, means only that other matchers exhausted matchTimeBudget.
func (m *matcher) isSharedTimeBudgetError(err error) bool {
	return errors.Is(err, jsregexp.ErrTimeout) && !m.hasTimedOut.Load()
}

func isRegexpLimitError(err error) bool {
	return errors.Is(err, jsregexp.ErrTooLong) || errors.Is(err, jsregexp.ErrTimeout)
}
