package frontmatter

import (
	"cmp"
	"strings"

	"ccfg/core/check"
	"ccfg/core/document"
	"ccfg/core/source"
)

// maxEntries limits the keys that are searched for an error, because each key and nested line requires a parse.
const maxEntries = 200

// entryRecovery is the result of parsing invalid frontmatter one top-level key at a time.
type entryRecovery struct {
	keyCount int
	intended *document.Value
	// errors has one element for each invalid entry. Its Message is only the cause: "a tab as indentation".
	errors []*Problem
	// validMembers lists the members that need no change.
	validMembers []document.Member
	// fix makes the whole frontmatter valid. It is nil unless each error has exactly one possible fix.
	fix *check.Fix
}

// yamlEntry is a top-level key and the text up to the next one. Text before the first key is an entry without a key.
type yamlEntry struct {
	key string
	// span covers all its lines, and value the text after the colon on the first line.
	span, value       source.Span
	continuationLines []source.Span
}

func parseEntriesIndividually(text source.Span) entryRecovery {
	r := entryRecovery{intended: &document.Value{Kind: document.Object, Span: text}}
	var edits []check.Edit
	label, isFixable := "", len(text.Text()) <= MaxSize
	for _, e := range splitEntries(text.Sub(0, min(len(text.Text()), MaxSize))) {
		value, err := parseYAML(e.span)
		switch {
		case err == nil && value.Is(document.Null):
			continue
		case err == nil && value.Is(document.Object):
			edits = append(edits, r.recordValidEntry(value, e)...)
		case !isAliasOfEarlierAnchor(e, text):
			fix := suggestEntryFix(e)
			r.errors = append(r.errors, describeEntryError(e, err, fix))
			value, _ = parseYAMLWithEdits(e.span, fix.edits)
			edits, label = append(edits, fix.edits...), cmp.Or(label, fix.Help)
			isFixable = isFixable && value.Is(document.Object)
		}
		r.addRecoveredEntry(e, value)
	}
	whole, err := parseYAMLWithEdits(text, edits)
	if err != nil && err.Message == tabOnBlankLine { // this error is between entries
		r.recordBlankLineTab(err.At)
		edits, label = appendBlankLineTabEdits(text, edits), cmp.Or(label, removeTabHelp)
		whole, _ = parseYAMLWithEdits(text, edits)
	}
	if isFixable && label != "" && whole.Is(document.Object) {
		r.fix = &check.Fix{Label: label, Edits: edits}
	}
	return r
}

const removeTabHelp = "remove the tab"

func (r *entryRecovery) recordBlankLineTab(at source.Span) {
	problem := newProblem(Invalid, at, tabOnBlankLine, removeTabHelp)
	for _, member := range r.intended.Members {
		if member.KeySpan.Start < at.Start {
			problem.Key = member.Key
		}
	}
	r.errors = append(r.errors, problem)
}

// appendBlankLineTabEdits appends an edit that empties each blank line of text that starts with a tab.
func appendBlankLineTabEdits(text source.Span, edits []check.Edit) []check.Edit {
	for line := range splitLines(text) {
		if startsWithAny(line.Text(), "\t") && trimSpan(line).Text() == "" {
			edits = append(edits, check.Edit{At: line})
		}
	}
	return check.SortEdits(edits)
}

// recordValidEntry records a valid entry. If only the repair keeps its value intact, it returns a quoting edit.
func (r *entryRecovery) recordValidEntry(value *document.Value, e yamlEntry) []check.Edit {
	for _, member := range value.Members {
		if problem := detectTruncatedValue(member, e.span); problem != nil && !startsWithAny(problem.At.Text(), "&") {
			member.Value.Kind, member.Value.Text = document.String, e.value.Text()
			return problem.Fix.Edits
		}
		r.validMembers = append(r.validMembers, member)
	}
	return nil
}

// addRecoveredEntry adds e to the intended object. If value is not an object, the raw text of e becomes its value.
func (r *entryRecovery) addRecoveredEntry(e yamlEntry, value *document.Value) {
	if e.key != "" {
		r.keyCount++
	}
	if value.Is(document.Object) {
		r.intended.Members = append(r.intended.Members, value.Members...)
	} else if e.key != "" {
		rest := trimSpan(e.span.File.Span(e.value.Start, e.span.End))
		member := document.Member{Key: e.key, KeySpan: e.span.Sub(0, len(e.key))}
		member.Value = &document.Value{Kind: document.String, Span: rest, Text: rest.Text()}
		r.intended.Members = append(r.intended.Members, member)
	}
}

func isAliasOfEarlierAnchor(e yamlEntry, text source.Span) bool {
	name, isAlias := strings.CutPrefix(e.value.Text(), "*")
	return isAlias && name != "" && strings.Contains(text.File.Text[text.Start:e.span.Start], "&"+name)
}

func describeEntryError(e yamlEntry, err *document.SyntaxError, fix entryFix) *Problem {
	problem := newProblem(Invalid, firstLine(e.span), "a line that is neither a key nor indented", fix.Help)
	problem.Key = e.key
	if fix.Message != "" {
		problem.Problem = fix.Problem
	} else if err != nil {
		problem.At, problem.Message = err.At, err.Message
	}
	return problem
}

func splitEntries(text source.Span) (found []yamlEntry) {
	inExample := false // <example> blocks in subagent descriptions contain lines such as "user: ..."
	for line := range splitLines(text) {
		key, rest := cutKey(line.Text())
		if key != "" && !inExample || len(found) == 0 {
			if len(found) == maxEntries {
				break
			}
			value := line.File.Span(line.End-len(rest), line.End)
			found = append(found, yamlEntry{key: key, span: line, value: trimSpan(value)})
		} else if last := &found[len(found)-1]; trimSpan(line).Text() != "" {
			last.span.End, last.continuationLines = line.End, append(last.continuationLines, line)
		}
		opens, closes := strings.LastIndex(line.Text(), "<example>"), strings.LastIndex(line.Text(), "</example>")
		if opens != closes {
			inExample = opens > closes && strings.HasSuffix(trimSpan(line).Text(), "<example>")
		}
	}
	return found
}

// cutKey splits a line that starts with a key, even if the space after the colon is missing.
func cutKey(line string) (key, rest string) {
	key, rest, found := strings.Cut(line, ":")
	isName := key != "" && key[0] != '-' && strings.Trim(key, letters+digits+"_-.") == ""
	if !found || !isName || strings.HasPrefix(rest, "//") {
		return "", ""
	}
	return key, rest
}
