package secret

import (
	"cmp"
	"encoding/json"
	"slices"
	"sort"
	"strings"

	"ccfg/core/parallel"
	"ccfg/core/source"
)

// Redacted is the text that replaces a secret.
const Redacted = "[hidden]"

// Redact replaces everything in text that may be a secret. It keeps the number of lines.
func Redact(text string) string {
	var redacted strings.Builder
	end := 0
	for _, match := range splitMatchesByLine(text, append(findCandidateSecrets(text), findUnlabelledSecrets(text)...)) {
		redacted.WriteString(text[end:match.Start])
		redacted.WriteString(Redacted)
		end = match.End
	}
	if end == 0 {
		return text
	}
	return redacted.String() + text[end:]
}

// MayContainSecret reports whether text has a value that its format or its context marks as a possible secret.
func MayContainSecret(text string) bool { return len(findCandidateSecrets(text)) > 0 }

// IsSecretRemoved reports whether oldText holds anything that may be a secret, and newText does not hold it.
func IsSecretRemoved(oldText, newText string) bool {
	// In a JSON list that was commented out, a flag and its value are on different lines.
	words := strings.Fields(strings.NewReplacer("// ", " ", `//"`, " ", `"`, " ", ",", " ").Replace(oldText))
	oldText += "\n" + strings.Join(words, " ")
	return slices.ContainsFunc(findCandidateSecrets(oldText), func(m Match) bool {
		return !strings.Contains(newText, oldText[m.Start:m.End])
	})
}

// splitMatchesByLine sorts matches and splits them so that none spans a line break.
func splitMatchesByLine(text string, matches []Match) []Match {
	var parts []Match
	for _, match := range mergeMatches(matches) {
		start := match.Start
		for line := range strings.Lines(text[match.Start:match.End]) {
			if content := strings.TrimSpace(line); content != "" {
				indent := strings.Index(line, content)
				parts = append(parts, Match{Start: start + indent, End: start + indent + len(content)})
			}
			start += len(line)
		}
	}
	return parts
}

// Redactor removes the secrets of files from output. The zero value is ready to use, and safe for concurrent use.
type Redactor struct {
	spans     parallel.Memo[*source.File, []source.Span]
	replacers parallel.Memo[*source.File, *strings.Replacer]
}

// SecretSpans returns the sorted, disjoint spans of file that must not be printed. None contains a line break.
func (r *Redactor) SecretSpans(file *source.File) []source.Span {
	if file == nil {
		return nil
	}
	return r.spans.Get(file, func() (spans []source.Span) {
		candidates := slices.Concat(findCandidateSecrets(file.Text), findUnlabelledSecrets(file.Text),
			findSecretsAfterKeywords(file.Text), findStructuredSecrets(file))
		for _, match := range addRepeatedSecretMatches(file.Text, splitMatchesByLine(file.Text, candidates)) {
			spans = append(spans, file.Span(match.Start, match.End))
		}
		return spans
	})
}

// Redact also replaces values that are secrets only by their context in file, which text quotes. file may be nil.
func (r *Redactor) Redact(text string, file *source.File) string {
	if spans := r.SecretSpans(file); len(spans) > 0 {
		text = r.replacers.Get(file, func() *strings.Replacer { return newRedactingReplacer(spans) }).Replace(text)
	}
	return Redact(text)
}

// RedactSpan returns the text of span with secrets redacted, including those that span only partly covers.
func (r *Redactor) RedactSpan(span source.Span) string {
	secrets := r.SecretSpans(span.File)
	var text strings.Builder
	offset := span.Start
	for _, secret := range secrets[sort.Search(len(secrets), func(i int) bool { return secrets[i].End > offset }):] {
		if secret.Start >= span.End {
			break
		}
		text.WriteString(span.File.Text[offset:max(offset, secret.Start)] + Redacted)
		offset = min(secret.End, span.End)
	}
	return text.String() + span.File.Text[offset:span.End]
}

// isCommonWord reports whether value, such as the password "postgres", may occur elsewhere as a normal word.
func isCommonWord(value string) bool {
	return len(value) < 6 || len(value) < 12 && hasOnlyCharClasses(value, letter)
}

// addRepeatedSecretMatches adds the other occurrences in text of the values of secrets, whatever their context.
func addRepeatedSecretMatches(text string, secrets []Match) []Match {
	const prefixLength = 6 // the minimum length of a value that is not a common word
	lengths, known := map[string][]int{}, map[string]bool{}
	for _, secret := range secrets {
		if value := text[secret.Start:secret.End]; !isCommonWord(value) {
			known[value] = true
			if !slices.Contains(lengths[value[:prefixLength]], len(value)) {
				lengths[value[:prefixLength]] = append(lengths[value[:prefixLength]], len(value))
			}
		}
	}
	if len(known) == 0 {
		return secrets
	}
	var all []Match
	offset := 0
	for _, next := range append(secrets, Match{Start: len(text), End: len(text)}) {
		for ; offset+prefixLength <= next.Start; offset++ {
			longest := 0
			for _, length := range lengths[text[offset:offset+prefixLength]] {
				if length > longest && offset+length <= next.Start && known[text[offset:offset+length]] {
					longest = length
				}
			}
			if longest > 0 {
				all = append(all, Match{Start: offset, End: offset + longest})
				offset += longest - 1
			}
		}
		all, offset = append(all, next), next.End
	}
	return all[:len(all)-1]
}

// newRedactingReplacer replaces the text of each span, both raw and with JSON escapes decoded.
func newRedactingReplacer(spans []source.Span) *strings.Replacer {
	var values []string
	for _, span := range spans {
		value := span.Text()
		if isCommonWord(value) {
			continue
		}
		values = append(values, value)
		if decoded := ""; strings.Contains(value, `\`) && json.Unmarshal([]byte(`"`+value+`"`), &decoded) == nil {
			values = append(values, decoded)
		}
	}
	slices.SortFunc(values, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	pairs := []string{Redacted, Redacted} // with a single pair, strings.Replacer takes quadratic time on a long value
	for _, value := range values {
		pairs = append(pairs, value, Redacted)
	}
	return strings.NewReplacer(pairs...)
}
