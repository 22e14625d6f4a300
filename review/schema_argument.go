package review

import (
	"path"
	"slices"
	"strings"

	"ccfg/core/syntax/shell"
	"ccfg/core/vfs"
	"ccfg/review/jsonschema"
)

// schemaArgument is the value that an invocation passes to --json-schema.
type schemaArgument struct {
	// Schema is nil where ccfg cannot read it.
	*jsonschema.Schema
	isPresent bool
	word      shell.Word
	// rawPath is the schema's path in the source text.
	// isPath is true if Claude Code receives that path, optionally after an @, instead of the file's content.
	rawPath             string
	isPath, hasAtPrefix bool
	isMissing           bool
	// isReformatted is true if jq prints the file, which may remove its whitespace.
	isReformatted bool
}

func (s *Inventory) resolveSchemaArgument(c *claudeInvocation) schemaArgument {
	word, isPresent := c.lookupFlagValue("--json-schema")
	argument := schemaArgument{isPresent: isPresent, word: word}
	if !isPresent {
		return argument
	}
	word, declared := c.step.expandVariable(word)
	if output, ok := findOnlyWordPart(word, shell.Output); ok {
		file, _ := c.step.expandVariable(findFileReadBySubstitution(c.step.listCommandsInShellExpansion(output)))
		argument.rawPath, argument.isReformatted = file.Value, strings.Contains(output.Text, "jq ")
	} else if argument.isPath = looksLikePath(word); argument.isPath {
		argument.rawPath, argument.hasAtPrefix = strings.CutPrefix(word.Value, "@")
	} else if word.Literal && !strings.Contains(word.Value, "${_") {
		embedding := newEmbeddedText(word.Value, c.step.mapRangeToSourceSpan(word.Range), c.step.embedding)
		if declared != nil {
			embedding = newYAMLScalarText(declared)
		}
		argument.Schema = s.parseInlineSchema(embedding)
	}
	candidates := c.listCandidateSchemaFiles(argument.rawPath, s.repo.Root)
	if i := slices.IndexFunc(candidates, s.repo.IsFile); i >= 0 {
		argument.Schema = s.loadSchemaFile(candidates[i])
	} else {
		argument.isMissing = len(candidates) > 0
	}
	return argument
}

// parseInlineSchema parses a schema once, even if several invocations share its variable.
func (s *Inventory) parseInlineSchema(embedding *embeddedText) *jsonschema.Schema {
	if s.inlineSchemas[embedding.host] == nil {
		s.inlineSchemas[embedding.host] = jsonschema.Parse(embedding.FullSpan())
		s.schemas = append(s.schemas, embeddedSchema{s.inlineSchemas[embedding.host], embedding})
	}
	return s.inlineSchemas[embedding.host]
}

func looksLikePath(word shell.Word) bool {
	if word.Literal && !strings.Contains(word.Value, "$") {
		return !strings.ContainsAny(word.Value, "{[\n") && strings.ContainsAny(word.Value, "./@")
	}
	return strings.HasSuffix(word.Value, ".json")
}

// listCandidateSchemaFiles returns the files under repoRoot that schemaPath may refer to, or nil if that is unknown.
func (c *claudeInvocation) listCandidateSchemaFiles(schemaPath, repoRoot string) (found []string) {
	dirs := c.step.dirs
	anchor, rest, _ := strings.Cut(schemaPath, "/")
	switch {
	case len(dirs) == 0:
	case anchor == "$GITHUB_WORKSPACE", anchor == "${GITHUB_WORKSPACE}", anchor == "${__github_workspace__}",
		anchor == "$CLAUDE_PROJECT_DIR":
		schemaPath, dirs = rest, []string{repoRoot}
	case anchor == `$(dirname "$0")` && !c.step.isInWorkflow():
		schemaPath, dirs = rest, []string{path.Dir(c.step.text.Path)}
	case c.isAfterDirectoryChange():
		return nil
	}
	if schemaPath == "" || path.IsAbs(schemaPath) || strings.ContainsAny(schemaPath, "$`*~") {
		return nil
	}
	for _, dir := range dirs {
		if candidate := path.Join(dir, schemaPath); vfs.IsWithin(repoRoot, candidate) {
			found = append(found, candidate)
		}
	}
	return found
}

// findPossiblyCreatedFiles returns the base names that commands use other than as input.
func (p *pipeline) findPossiblyCreatedFiles() map[string]bool {
	names := map[string]bool{}
	for _, s := range p.steps {
		for _, command := range s.Commands {
			words := listOutputFiles(command)
			if command.Name() == "cp" ||
				!slices.Contains(readOnlyCommands, command.Name()) && p.parseClaudeInvocation(s, command) == nil {
				words = append(words, command.Words...)
			}
			for _, word := range words {
				names[path.Base(word.Value)] = true
			}
		}
	}
	return names
}
