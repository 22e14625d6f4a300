package mcpconfig

import (
	"iter"
	"slices"
	"strings"
	"sync"

	"ccfg/core/check"
	"ccfg/core/document"
	"ccfg/core/secret"
	"ccfg/core/source"
)

// FindSecrets returns a finding for each literal secret in a server. The caller decides whether its file is shared.
func (s *Inventory) FindSecrets() (findings []check.Finding) {
	for _, f := range slices.Concat(s.files, s.ignoredFiles) {
		if !f.isForOtherClient() {
			findings = append(findings, f.findSecrets()...)
		}
	}
	return findings
}

// IterateSecretScannedValues yields each file that FindSecrets scans, with the value that it scans, or nil for the
// whole file.
func (s *Inventory) IterateSecretScannedValues() iter.Seq2[*source.File, *document.Value] {
	return func(yield func(*source.File, *document.Value) bool) {
		for _, f := range slices.Concat(s.files, s.ignoredFiles) {
			scanned := f.value
			if len(f.problems) > 0 {
				scanned = nil
			}
			if !f.isForOtherClient() && !yield(f.source, scanned) {
				return
			}
		}
	}
}

// ListServerCommandsAndArgs returns the "command", each of the "args" and the "headersHelper" of every server.
func (s *Inventory) ListServerCommandsAndArgs() (commands []*document.Value) {
	for _, e := range s.listServerEntries() {
		commands = append(commands, e.value.Get("command"), e.value.Get("headersHelper"))
		commands = append(commands, e.value.Get("args").List()...)
	}
	return slices.DeleteFunc(commands, func(command *document.Value) bool { return command.Str() == "" })
}

func (f *serverFile) findSecrets() (findings []check.Finding) {
	add := func(at source.Span, subject string, match secret.Match, help string) {
		findings = append(findings, newFinding(at, subject+" contains "+match.Kind+" in plain text", help))
	}
	if f.value == nil || len(f.problems) > 0 { // a comment or unparsed text may also contain a secret
		for _, match := range secret.KeepMatchesOutsideStrings(f.value, secret.FindInValue("", f.source.Text)) {
			help := "write " + check.Quote(formatVariableReference(toVariableName(match.Name))) + " and export it"
			add(f.source.Span(match.Start, match.End), "the file", match, help)
		}
	}
	owners := sync.OnceValue(f.indexEntriesByValue)
	for _, leak := range secret.FindInDocument(f.value) {
		if e := owners()[leak.Value]; e != nil {
			add(leak.FirstSecretSpan(), e.String(), leak.Matches[0], e.suggestSecretReplacement(leak))
		} else {
			add(leak.FirstSecretSpan(), "a value that Claude Code does not read", leak.Matches[0], "remove it")
		}
	}
	return findings
}

// indexEntriesByValue maps each value to the entry that contains it.
func (f *serverFile) indexEntriesByValue() map[*document.Value]*serverEntry {
	owners := map[*document.Value]*serverEntry{}
	for _, e := range f.entries {
		for value := range e.value.Walk() {
			owners[value] = e
		}
	}
	return owners
}

// suggestSecretReplacement returns help on what to write instead of leak.Value.
func (e *serverEntry) suggestSecretReplacement(leak secret.Leak) string {
	switch leak.Value {
	case e.value.Get("oauth", "clientSecret"):
		return "remove it, and let `claude mcp add --client-secret` keep it in the keychain"
	case e.value.Get("headersHelper"):
		return "have the helper read it from a keychain or an ignored file"
	}
	if e.file.scope == agentScope && leak.Value == e.value.Get("env", leak.Key) {
		return "remove this line and export " + leak.Key + ", which the server inherits"
	}
	if e.file.scope == agentScope && leak.Value != e.value.Get("headers", leak.Key) {
		return helpMoveToProject
	}
	var line strings.Builder
	var variables []string
	text, end := leak.Value.Text, 0
	for _, match := range leak.Matches {
		before, after := text[end:match.Start], match.End
		variable := e.suggestVariableName(match.Name, leak)
		if bare, isDefault := strings.CutSuffix(before, "${"+match.Name+":-"); isDefault && after < len(text) {
			before, variable, after = bare, match.Name, after+1
		}
		line.WriteString(before + formatVariableReference(variable))
		variables, end = append(variables, variable), after
	}
	replacement := document.QuoteJSON(line.String() + text[end:])
	if leak.Key != "" {
		replacement = document.QuoteJSON(leak.Key) + ": " + replacement
	}
	return "write " + replacement + " and export " + check.FormatList(variables, "and")
}

// suggestVariableName returns name if it is a usable variable name, and otherwise derives one from it and the server.
func (e *serverEntry) suggestVariableName(name string, leak secret.Leak) string {
	variable := toVariableName(name)
	if variable != name || name == "PASSWORD" && leak.Key != name {
		replacer := strings.NewReplacer("AUTHORIZATION", "TOKEN", "BEARER", "TOKEN")
		variable = replacer.Replace(strings.TrimPrefix(variable, "X_"))
		if server := toVariableName(e.name); !strings.HasPrefix(variable, server) {
			variable = server + "_" + variable
		}
	}
	if isWithheldCredentialVar(variable, e.transport) {
		return variable + aliasSuffix
	}
	return variable
}
