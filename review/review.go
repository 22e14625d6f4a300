// Package review lints a structured review in CI: its schema, and the workflows and scripts that run Claude Code.
// Its subpackages read schemas and results, and post findings to GitHub.
//
// Start at Scan. A pipeline is one workflow or script, made of steps, in which an invocation starts Claude Code.
// schema_argument.go finds an invocation's schema, and output_tracker.go traces its output to jq.
// text_search.go avoids parsing files that do not need it.
package review

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"ccfg/core/check"
	"ccfg/core/parallel"
	"ccfg/core/source"
	"ccfg/core/vfs"
	"ccfg/review/jsonschema"
)

// SchemaPath is ccfg's conventional location for a review schema. Claude Code does not read it by itself.
const SchemaPath = ".claude/review-schema.json"

// Inventory holds the review schemas of a repository, and the workflow steps that run Claude Code.
type Inventory struct {
	// Paths lists the workflows and scripts that run Claude Code.
	Paths []string

	repo    *vfs.Repo
	schemas []embeddedSchema
	// schemasByPath is keyed by real path. The value is nil for a file that cannot be read.
	schemasByPath map[string]*jsonschema.Schema
	inlineSchemas map[source.Span]*jsonschema.Schema
	pipelines     []*pipeline
	unchecked     []check.Finding
}

// embeddedSchema is a schema and its mapping to the containing file. embedding is nil for a schema file.
type embeddedSchema struct {
	*jsonschema.Schema
	embedding *embeddedText
}

// Scan reads the review schemas, workflows and scripts of repo.
func Scan(repo *vfs.Repo) *Inventory {
	s := &Inventory{
		repo: repo, schemasByPath: map[string]*jsonschema.Schema{}, inlineSchemas: map[source.Span]*jsonschema.Schema{},
	}
	names := slices.AppendSeq(slices.Clone(repo.ExplicitPaths), repo.SelectPaths(isScannedPath))
	slices.Sort(names)
	names = slices.Compact(names)
	for _, name := range names {
		if path.Base(name) == path.Base(SchemaPath) {
			s.loadSchemaFile(name)
		}
	}
	for i, p := range parallel.Map(names, func(name string) *pipeline { return readPipeline(repo, name) }) {
		if p == nil {
			continue
		}
		s.Paths = append(s.Paths, names[i])
		s.pipelines, s.unchecked = append(s.pipelines, p), append(s.unchecked, p.unchecked...)
		s.schemas = append(s.schemas, p.actionSchemas...)
		for _, c := range p.invocations {
			c.schema = s.resolveSchemaArgument(c)
		}
	}
	return s
}

// scriptDirs are the top-level directories whose shell scripts are scanned, in addition to the root.
var scriptDirs = []string{".claude", ".github", "bin", "ci", "script", "scripts", "tools"}

func isScannedPath(relative string) bool {
	switch {
	case strings.HasSuffix(relative, SchemaPath):
		return true
	case strings.HasSuffix(relative, ".sh"):
		top, _, nested := strings.Cut(relative, "/")
		return !nested || slices.Contains(scriptDirs, top)
	case strings.HasPrefix(relative, ".github/") && isYAML(relative):
		return path.Dir(relative) == ".github/workflows" || strings.HasPrefix(path.Base(relative), "action.")
	}
	return false
}

func isYAML(name string) bool {
	return strings.HasSuffix(name, ".yml") || strings.HasSuffix(name, ".yaml")
}

// loadSchemaFile reads and parses the schema file name, at most once.
func (s *Inventory) loadSchemaFile(name string) *jsonschema.Schema {
	target := s.repo.Resolve(name)
	if schema, known := s.schemasByPath[target]; known {
		return schema
	}
	var schema *jsonschema.Schema
	if file, err := s.repo.Read(name); err == nil {
		schema = jsonschema.Parse(file.FullSpan())
		s.schemas = append(s.schemas, embeddedSchema{Schema: schema})
	} else if !errors.Is(err, fs.ErrNotExist) {
		message := check.Quote(path.Base(name)) + " " + err.Error() + ", so ccfg cannot check the schema"
		finding := check.Finding{At: source.NewPathSpan(name), Message: message, Help: "fix or remove the file"}
		s.unchecked = append(s.unchecked, finding)
	}
	s.schemasByPath[target] = schema
	return schema
}

// Checks returns the package's checks.
func Checks() []check.Check[*Inventory] {
	return slices.Concat(newJSONSchemaChecks(), newClaudeInvocationChecks(), newCIJobChecks())
}
