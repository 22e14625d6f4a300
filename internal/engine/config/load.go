package config

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"

	"ccfg/core/check"
	"ccfg/core/document"
	"ccfg/core/sanitize"
	"ccfg/core/secret"
	"ccfg/core/sliceutil"
	"ccfg/core/source"
	"ccfg/core/suggest"
	"ccfg/core/syntax/gitignore"
	"ccfg/core/vfs"
	"ccfg/settings/permissions"
)

// Load reads the .ccfg.yaml in root. checkIDs returns the valid check IDs.
// For invalid content it returns the valid part of the Config, and the joined ValidationErrors.
func Load(tree *vfs.Tree, root string, checkIDs func() []string) (*Config, error) {
	p := &parser{config: &Config{Root: root}, checkIDs: sync.OnceValue(checkIDs)}
	file, err := tree.Read(path.Join(root, Name))
	switch {
	case errors.Is(err, fs.ErrNotExist) && tree.Exists(path.Join(root, ".ccfg.yml")):
		return nil, errors.New(".ccfg.yml is not loaded; rename it to " + Name)
	case errors.Is(err, fs.ErrNotExist):
		return p.config, nil
	case err != nil:
		return nil, fmt.Errorf("%s %w", Name, err)
	}
	value, syntaxErr := document.ParseYAML(file.FullSpan())
	if syntaxErr != nil {
		p.addError(syntaxErr.At, "invalid YAML: "+syntaxErr.Message)
	} else {
		p.parseRoot(value)
	}
	return p.config, errors.Join(p.errs...)
}

type parser struct {
	config   *Config
	checkIDs func() []string
	errs     []error
	redactor secret.Redactor
}

// Errors after maxErrorCount are omitted. A message that quotes a huge value is truncated to maxMessageLength.
const maxErrorCount, maxMessageLength = 20, 300

// fieldParsers maps each key of an object to the parser of its value.
type fieldParsers map[string]func(*document.Value)

func (p *parser) parseRoot(root *document.Value) {
	c := p.config
	if version := root.Get("version"); version != nil && p.parsePositiveInt(version) > Version {
		p.addError(version.Span, "version "+version.Text+" requires a newer ccfg")
		return
	}
	p.parseObject(root, fieldParsers{
		"version":       func(*document.Value) {},
		"checks":        func(v *document.Value) { c.severities = p.parseSeverities(v) },
		"ignore":        func(v *document.Value) { c.ignorePatterns = p.parsePatterns(v) },
		"overrides":     func(v *document.Value) { c.overrides = sliceutil.Map(p.parseList(v), p.parseOverride) },
		"suppress":      func(v *document.Value) { c.Suppressions = sliceutil.Map(p.parseList(v), p.parseSuppression) },
		"tools":         func(v *document.Value) { c.Tools = sliceutil.Map(p.parseList(v), p.parseString) },
		"launch-budget": func(v *document.Value) { c.LaunchBudget, c.BudgetAt = p.parsePositiveInt(v), v.Span },
		"expect": func(v *document.Value) {
			p.parseObject(v, fieldParsers{
				"allow": p.newExpectationParser(permissions.Allow),
				"ask":   p.newExpectationParser(permissions.Ask),
				"deny":  p.newExpectationParser(permissions.Deny),
			})
		},
		"templates": func(v *document.Value) { c.Templates = p.parsePath(v) },
	})
}

func (p *parser) parseOverride(item *document.Value) (o override) {
	p.parseObject(item, fieldParsers{
		"paths":  func(v *document.Value) { o.paths = p.parsePatterns(v) },
		"checks": func(v *document.Value) { o.severities = p.parseSeverities(v) },
	}, "paths", "checks")
	return o
}

func (p *parser) parseSuppression(item *document.Value) (s Suppression) {
	p.parseObject(item, fieldParsers{
		"check":  func(v *document.Value) { s.Check, s.At = p.validateCheckID(p.parseString(v), v.Span), v.Span },
		"file":   func(v *document.Value) { s.Path = p.parsePath(v) },
		"text":   func(v *document.Value) { s.Text = p.parseString(v) },
		"reason": func(v *document.Value) { p.parseString(v) },
	}, "check", "file")
	return s
}

func (p *parser) newExpectationParser(expectedDecision permissions.Effect) func(*document.Value) {
	return func(v *document.Value) {
		for _, item := range p.parseList(v) {
			p.parseString(item)
			p.config.Expectations = append(p.config.Expectations, Expectation{expectedDecision, item})
		}
	}
}

func (p *parser) parseSeverities(v *document.Value) map[string]check.Severity {
	severities := map[string]check.Severity{}
	for _, member := range p.parseMembers(v) {
		id := p.validateCheckID(member.Key, member.KeySpan)
		severity, ok := check.ParseSeverity(member.Value.Str())
		if !ok {
			valid := check.FormatList(check.SeverityNames, "or")
			p.addError(member.Value.Span, "invalid severity "+quoteValue(member.Value)+"; use "+valid)
		}
		severities[id] = severity
	}
	return severities
}

func (p *parser) validateCheckID(id string, at source.Span) string {
	if ids := p.checkIDs(); !slices.Contains(ids, id) {
		p.addError(at, DescribeUnknownCheck(id, ids))
	}
	return id
}

// DescribeUnknownCheck returns the error message for an id that is not in checkIDs.
func DescribeUnknownCheck(id string, checkIDs []string) string {
	help := suggest.FormatSuggestionOr(id, checkIDs, "run `ccfg checks` for a list")
	return "unknown check " + check.Quote(id) + "; " + help
}

func (p *parser) parsePatterns(v *document.Value) gitignore.List {
	lines := sliceutil.Map(p.parseList(v), p.parseString)
	for i, line := range lines {
		if strings.HasPrefix(line, "./") {
			lines[i] = line[len("."):]
		}
	}
	return gitignore.Parse(strings.Join(lines, "\n"), gitignore.Git)
}

func (p *parser) parsePath(v *document.Value) string {
	name := vfs.Abs(p.config.Root, p.parseString(v))
	if !vfs.IsWithin(p.config.Root, name) {
		p.addError(v.Span, check.Quote(v.Text)+" is outside the repository; use a path relative to its root")
	}
	return name
}

func (p *parser) parseObject(v *document.Value, parsers fieldParsers, requiredKeys ...string) {
	for _, member := range p.parseMembers(v) {
		if parse := parsers[member.Key]; parse != nil {
			parse(member.Value)
			continue
		}
		names := slices.Sorted(maps.Keys(parsers))
		help := suggest.FormatSuggestionOr(member.Key, names, "use "+check.FormatList(names, "or"))
		p.addError(member.KeySpan, "unknown key "+check.Quote(member.Key)+"; "+help)
	}
	for _, key := range requiredKeys {
		if v.Is(document.Object) && v.Get(key) == nil {
			p.addError(v.Span, "missing required key "+check.Quote(key))
		}
	}
}

func (p *parser) parseMembers(v *document.Value) []document.Member {
	for _, duplicate := range v.OverriddenAndEffectivePairs() {
		p.addError(duplicate.KeySpan, "duplicate key "+check.Quote(duplicate.Key)+"; merge the two entries")
	}
	if v != nil && !v.Is(document.Null) && !v.Is(document.Object) {
		p.addError(v.Span, "expected a mapping, got "+v.Kind.String()+"; write key: value lines")
	}
	return slices.Collect(v.EffectiveMembers())
}

func (p *parser) parseList(v *document.Value) []*document.Value {
	if !v.Is(document.Null) && !v.Is(document.List) {
		p.addError(v.Span, "expected a list, got "+v.Kind.String()+"; write \"- \" before each item")
	}
	return v.List()
}

func (p *parser) parseString(v *document.Value) string {
	if v.Str() == "" {
		p.addError(v.Span, "expected a non-empty string; quote the value")
	}
	return v.Str()
}

func (p *parser) parsePositiveInt(v *document.Value) int {
	number, err := strconv.Atoi(v.Text)
	if err != nil || number < 1 || !v.Is(document.Number) {
		p.addError(v.Span, "expected a positive integer, got "+quoteValue(v)+"; use only digits")
	}
	return number
}

func quoteValue(v *document.Value) string { return check.Quote(cmp.Or(v.Str(), v.Span.Text())) }

func (p *parser) addError(at source.Span, message string) {
	switch {
	case len(p.errs) < maxErrorCount:
		message = sanitize.EscapeControlRunes(sanitize.Shorten(p.redactor.Redact(message, at.File), maxMessageLength))
		p.errs = append(p.errs, &ValidationError{at, message})
	case len(p.errs) == maxErrorCount:
		p.errs = append(p.errs, errors.New(Name+": too many errors"))
	}
}

// ValidationError is an error at one position in .ccfg.yaml.
type ValidationError struct {
	At      source.Span
	Message string
}

func (e *ValidationError) Error() string {
	return fmt.Sprintf("%s:%d:%d: %s", Name, e.At.Line(), e.At.Column(), e.Message)
}
