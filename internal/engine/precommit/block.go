package precommit

import (
	"regexp"
	"slices"
	"strings"
)

const (
	lintCommand = "ccfg lint --staged"
	beginMarker = `# ccfg begin: "ccfg pre-commit uninstall" removes these lines`
	endMarker   = "# ccfg end"
	// keepMarker distinguishes a user's script that has only a shebang from one that Install created.
	keepMarker = "# uninstall keeps this file\n"
)

// insertMarkedBlock inserts lines between markers at offset, which is the start of a line or the end of text.
// A file without a final newline stays without one, so that removeMarkedBlock can restore it exactly.
func insertMarkedBlock(text string, offset int, newline, indent, lines string) string {
	block := indent + strings.ReplaceAll(beginMarker+"\n"+lines+endMarker, "\n", newline+indent)
	if offset > 0 && text[offset-1] != '\n' {
		return text + newline + block
	}
	return text[:offset] + block + newline + text[offset:]
}

// removeMarkedBlock is the reverse of insertMarkedBlock.
func removeMarkedBlock(text string) (rest string, found bool) {
	before, inside, _ := strings.Cut(text, beginMarker)
	_, after, found := strings.Cut(inside, endMarker)
	if !found {
		return text, false
	}
	before = strings.TrimRight(before, " ")
	_, after, hasNewline := strings.Cut(after, "\n")
	if !hasNewline {
		before = strings.TrimSuffix(strings.TrimSuffix(before, "\n"), "\r")
	}
	return before + after, true
}

// hasEditedMarkedBlock reports whether text has a block whose content differs from everything that Install generates.
func hasEditedMarkedBlock(text string) bool {
	_, content, _ := strings.Cut(text, beginMarker)
	content, _, found := strings.Cut(content, endMarker)
	content = regexp.MustCompile(fallbackPattern).ReplaceAllString(strings.Replace(content, keepMarker, "", 1), "")
	generated := []string{
		renderHookShellBlock(""), preCommitEntry, preCommitEntry + preCommitStages, lefthookJob,
		lefthookCommandTOML, lefthookScriptTOML,
	}
	for section, lines := range map[string]string{"commands": lefthookCommand, "scripts": lefthookScript} {
		keys := []string{"pre-commit", section}
		generated = append(generated, lines, nestYAMLUnderKeys(keys[1:], lines), nestYAMLUnderKeys(keys, lines))
	}
	words := strings.Fields(content)
	return found && !slices.ContainsFunc(generated, func(lines string) bool {
		return slices.Equal(strings.Fields(lines), words)
	})
}

// mentionsCcfg reports whether a hook or a manager's config names ccfg outside comments.
func mentionsCcfg(text string) bool {
	for line := range strings.Lines(text) {
		line = strings.ReplaceAll(strings.TrimSpace(line), `"`, "")
		namesCcfg := strings.Contains(line, "ccfg lint") || strings.Contains(line, "id: ccfg")
		if namesCcfg && !strings.HasPrefix(line, "#") {
			return true
		}
	}
	return false
}
