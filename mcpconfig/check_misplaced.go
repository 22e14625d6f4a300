package mcpconfig

import (
	"path"
	"slices"
	"strings"
	"sync"

	"ccfg/core/check"
	"ccfg/core/claude"
	"ccfg/core/document"
	"ccfg/core/schema"
	"ccfg/core/source"
	"ccfg/core/vfs"
	"ccfg/settings"
)

func checkMisplacedFiles(s *Inventory, report check.Report) {
	isMoveTarget, flagArguments := map[string]bool{}, sync.OnceValue(s.concatMCPConfigFlagValues)
	for _, f := range s.files {
		if !f.isMisplaced || strings.Contains(flagArguments(), vfs.Rel(s.repo.Root, f.source.Path)) {
			continue
		}
		dir := path.Dir(f.source.Path)
		if path.Base(dir) == ".claude" {
			dir = path.Dir(dir)
		}
		targetPath := path.Join(dir, fileName)
		missing := s.listServersMissingFrom(targetPath, f)
		message := "Claude Code ignores servers in this file, so it never starts " + check.FormatList(missing, "or")
		finding := newFinding(f.entries[0].at, message, "move the servers to "+vfs.Rel(s.repo.Root, targetPath))
		switch {
		case len(missing) == 0:
			finding.Severity = check.Info
			finding.Message = "Claude Code ignores servers in this file, and .mcp.json defines the same names"
			finding.Help = "remove this copy, unless another tool reads it"
		case f.isForOtherClient():
			finding.Severity = check.Info
		case f.scope != claude.Project:
			finding.Help = "add them with `claude mcp add`, or share them in .mcp.json"
		case dir == path.Dir(f.source.Path):
			finding.Severity = check.Warning
		case !s.repo.Exists(targetPath) && !isMoveTarget[targetPath] && !s.repo.Git.IsIgnored(f.source.Path):
			finding.Fix, isMoveTarget[targetPath] = s.buildMoveFix(f, targetPath), true
		}
		report(finding)
	}
}

// listServersMissingFrom returns the quoted names of the servers in misplaced that targetPath does not define.
func (s *Inventory) listServersMissingFrom(targetPath string, misplaced *serverFile) (missing []string) {
	defined := map[string]bool{}
	if f := readServerFile(s.repo.Tree, targetPath, claude.Project, nil); f != nil {
		for _, e := range f.entries {
			defined[e.name] = true
		}
	}
	for _, e := range misplaced.entries {
		if !defined[e.name] {
			missing = append(missing, check.Quote(e.name))
		}
	}
	return missing
}

// concatMCPConfigFlagValues concatenates the text after --mcp-config in scripts, workflows and top-level files.
func (s *Inventory) concatMCPConfigFlagValues() string {
	const maxFileSize = 1 << 20
	var arguments strings.Builder
	mayRunClaude := func(name string) bool {
		return !strings.Contains(name, "/") || strings.HasPrefix(name, ".github/") || path.Ext(name) == ".sh"
	}
	for name := range s.repo.SelectPaths(mayRunClaude) {
		if info, err := s.repo.Stat(name); err != nil || info.Size > maxFileSize {
			continue
		}
		if text, err := s.repo.Read(name); err == nil {
			for _, rest := range strings.Split(text.Text, "--mcp-config")[1:] {
				line, _, _ := strings.Cut(rest, "\n")
				arguments.WriteString(line)
			}
		}
	}
	return arguments.String()
}

// buildMoveFix returns the fix that moves the servers of f to targetPath, or nil.
func (s *Inventory) buildMoveFix(f *serverFile, targetPath string) *check.Fix {
	const label = "move the servers to .mcp.json"
	fileIndex := slices.IndexFunc(s.settings, func(file *settings.File) bool { return file.Source == f.source })
	if fileIndex < 0 {
		return &check.Fix{Label: label, Move: &check.Move{From: f.source.Path, To: targetPath}}
	}
	if s.settings[fileIndex].IsDropped() {
		return nil // the settings file must be fixed first
	}
	root := s.settings[fileIndex].Value
	i := slices.IndexFunc(root.Members, func(m document.Member) bool { return m.Value == f.value })
	key, newline := root.Members[i].KeySpan, f.source.LineEnding()
	memberSpan := f.source.Span(key.Start, f.value.Span.End)
	removal := f.source.Span(root.Span.Start+1, root.Span.End-1)
	if i > 0 {
		removal = f.source.Span(root.Members[i-1].Value.Span.End, memberSpan.End)
	} else if len(root.Members) > 1 {
		removal = f.source.Span(key.Start, root.Members[1].KeySpan.Start)
	}
	text := "{" + memberSpan.Text() + "}"
	if whitespace := schema.LeadingWhitespace(key); whitespace != " " {
		text = "{" + whitespace + memberSpan.Text() + newline + "}"
	}
	edits := []check.Edit{{At: removal}, {At: source.NewPathSpan(targetPath), Text: text + newline}}
	return &check.Fix{Label: label, Edits: edits}
}
