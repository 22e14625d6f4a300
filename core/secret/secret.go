// Package secret finds credentials in text, so that lint can report them and no output contains them.
// Reporting is strict, because a false positive blocks a commit. Redaction also covers the uncertain matches.
//
// Start at findCandidateSecrets, which combines four searches: values after a name (named.go) or a program's flag
// (programs.go), values near a label (labelled.go), URL credentials (urls.go), and known formats (formats.go).
// names.go classifies names; values.go, passwords.go and examples.go classify values. text.go scans whole files.
package secret

import (
	"cmp"
	"slices"
	"strings"
)

// Match is one secret within a text.
type Match struct {
	Start, End int
	// Kind is the description for messages: "a GitHub token", "a password".
	Kind string
	// Name is the secret's name in the text, or else its provider's conventional variable.
	Name string

	// redactOnly marks an uncertain match, which is redacted but not reported.
	redactOnly bool
}

// HasKnownFormat reports whether the value identifies the secret by itself, without a name or a label.
func (m Match) HasKnownFormat() bool {
	return m.Kind != roleToken.describe() && m.Kind != rolePassword.describe()
}

// SuggestVariableName returns Name as the name of an environment variable.
func (m Match) SuggestVariableName() string {
	if hasOnlyCharClasses(m.Name, upper|digit|dash) && !strings.Contains(m.Name, "-") {
		return m.Name
	}
	return strings.ToUpper(strings.Join(splitNameIntoWords(m.Name), "_"))
}

// FindInValue returns the secrets in a configuration value. keyOrFlag is its key, or the flag before it, and may be "".
func FindInValue(keyOrFlag, value string) []Match {
	return dropRedactOnlyMatches(append(matchSecretValueOfKey(keyOrFlag, value, 0, len(value)),
		findCandidateSecrets(value)...))
}

// matchSecretValueOfKey classifies text[start:end] as the whole value of keyOrFlag.
func matchSecretValueOfKey(keyOrFlag, text string, start, end int) []Match {
	switch {
	case isLoginFlag(keyOrFlag):
		return matchLoginFlagValue(text, start, end)
	case isCredentialHelper(keyOrFlag):
		return findSecretsInEchoOrPrintf(text[:end], start)
	case keyOrFlag == attachedPasswordFlag:
		return matchPasswordArgument(text, min(start+len("-p"), end), end)
	case keyOrFlag == separatePasswordFlag:
		return matchPasswordArgument(text, start, end)
	}
	if role := classifyCredentialName(keyOrFlag); role != roleNone {
		return matchSecretValue(keyOrFlag, role, text, start, end, true)
	}
	return nil
}

func findCandidateSecrets(text string) []Match {
	return slices.Concat(
		findSecretsByKeyName(text), findURLCredentials(text), findSecretsOfKnownFormat(text), findLabelledSecrets(text))
}

func dropRedactOnlyMatches(matches []Match) []Match {
	return mergeMatches(slices.DeleteFunc(matches, func(m Match) bool { return m.redactOnly }))
}

// mergeMatches sorts matches and joins those that overlap, keeping the first Name and the most specific Kind.
func mergeMatches(matches []Match) []Match {
	slices.SortStableFunc(matches, func(a, b Match) int { return cmp.Compare(a.Start, b.Start) })
	var merged []Match
	for _, match := range matches {
		if len(merged) == 0 || merged[len(merged)-1].End <= match.Start {
			merged = append(merged, match)
			continue
		}
		last := &merged[len(merged)-1]
		last.End = max(last.End, match.End)
		if last.Kind == roleToken.describe() {
			last.Kind = match.Kind
		}
	}
	return merged
}
