package review

import (
	"errors"
	"path"
	"strings"
	"sync"

	"ccfg/core/check"
	"ccfg/core/source"
	"ccfg/core/syntax/shell"
	"ccfg/core/vfs"
)

// pipeline is a workflow, a composite action or a shell script.
type pipeline struct {
	// steps are in source order, across all jobs.
	steps       []*step
	invocations []*claudeInvocation
	// actionSchemas are the schemas passed to the Claude Code action.
	actionSchemas        []embeddedSchema
	possiblyCreatedFiles func() map[string]bool
	// unchecked has a finding for each text that runs Claude Code and cannot be parsed.
	unchecked []check.Finding
}

// readPipeline returns nil if the file does not mention Claude Code. It parses the file only if it may run it.
func readPipeline(repo *vfs.Repo, name string) *pipeline {
	if !isYAML(name) && !strings.HasSuffix(name, ".sh") {
		return nil
	}
	file, err := repo.Read(name)
	if err != nil || !strings.Contains(file.Text, "claude") {
		return nil
	}
	p := &pipeline{}
	p.possiblyCreatedFiles = sync.OnceValue(p.findPossiblyCreatedFiles)
	switch {
	case isYAML(name):
		p.actionSchemas = findActionSchemas(file)
		if mayRunClaude(file.Text) {
			p.readWorkflow(repo, file)
		}
	case strings.Contains(file.Text, "--json-schema") || strings.Contains(file.Text, "--output-format"):
		if script := p.parseShell(file.Text, file, nil); script != nil {
			p.steps = []*step{{Script: script, text: file, dirs: []string{repo.Root, path.Dir(name)}}}
		}
	}
	for _, s := range p.steps {
		for _, command := range s.Commands {
			if c := p.parseClaudeInvocation(s, command); c != nil {
				p.invocations = append(p.invocations, c)
			}
		}
	}
	return p
}

// parseShell parses scriptText, whose offsets match those of rawSourceFile. It returns nil on a syntax error.
func (p *pipeline) parseShell(scriptText string, rawSourceFile *source.File, embedding *embeddedText) *shell.Script {
	script, err := shell.Parse(scriptText)
	syntaxErr, failed := errors.AsType[*shell.Error](err)
	if failed && mayRunClaude(scriptText) {
		at := min(syntaxErr.Offset, len(scriptText))
		problem := syntaxErr.Message
		if !syntaxErr.ExceedsLimit { // the parser's message may quote a secret
			problem = "this is not valid bash"
		}
		// The text may be valid after expression substitution, or in another shell.
		p.recordUncheckedReason(embedding.mapSpanToFile(rawSourceFile.Span(at, at)), problem, syntaxErr.ExceedsLimit)
	}
	return script
}

func (p *pipeline) recordUncheckedReason(at source.Span, problem string, isCertain bool) {
	finding := check.Finding{
		At: at, Message: problem + ", so ccfg cannot check how it runs Claude Code",
		Help: "fix the error, or move the command to a short script",
	}
	if !isCertain {
		finding.Severity = check.Info
	}
	p.unchecked = append(p.unchecked, finding)
}
