package lsp

import (
	"cmp"
	"maps"
	"reflect"
	"slices"

	"ccfg/core/check"
	"ccfg/core/parallel"
	"ccfg/core/sanitize"
	"ccfg/core/secret"
	"ccfg/core/source"
	"ccfg/core/vfs"
	"ccfg/internal/output/report"
)

// converter converts spans and findings to protocol types. It is valid for one state of the files.
type converter struct {
	*server
	redactor secret.Redactor
	mappers  parallel.Memo[*source.File, *positionMapper]
}

// newDiagnosticConverter first lints every stale repository.
func (s *server) newDiagnosticConverter() *converter {
	if s.tree == nil {
		s.loadOverlayAndRepositories()
	}
	for _, r := range s.repositories {
		if r.stale {
			r.runLint()
		}
	}
	return &converter{server: s}
}

// getPositionMapper returns a cached mapper for file that skips a BOM, unless the editor's buffer includes one.
func (c *converter) getPositionMapper(file *source.File) *positionMapper {
	return c.mappers.Get(file, func() *positionMapper {
		hiddenPrefixLength := measureBOMLength(file.Text)
		if open := c.findBuffersByPath(file.Path); len(open) > 0 && measureBOMLength(open[len(open)-1].text) > 0 {
			hiddenPrefixLength = 0
		}
		return newPositionMapper(file.Text, hiddenPrefixLength, c.encoding)
	})
}

func (c *converter) convertSpan(span source.Span) textRange {
	return c.getPositionMapper(span.File).spanToRange(span)
}

func (c *converter) convertFinding(finding check.Finding) diagnostic {
	finding = report.SanitizeFinding(finding, &c.redactor)
	d := diagnostic{
		Range: c.convertSpan(finding.At), Severity: 1 + int(check.Error-finding.Severity),
		Code: finding.Check, Source: "ccfg", Message: sanitize.EscapeControlRunes(finding.Message),
	}
	if finding.Help != "" {
		d.Message += "\nhelp: " + sanitize.EscapeControlRunes(finding.Help)
	}
	for _, note := range finding.Notes {
		if !note.At.IsZero() {
			at := location{c.formatClientURI(note.At.Path()), c.convertSpan(note.At)}
			d.Related = append(d.Related, relatedInformation{at, sanitize.EscapeControlRunes(note.Message)})
		}
	}
	return d
}

// collectDiagnostics groups the findings by URI. Info findings, which lint only counts, are limited to open files.
func (c *converter) collectDiagnostics() map[string][]diagnostic {
	byURI := map[string][]diagnostic{}
	type findingKey struct {
		at    source.Span
		check string
	}
	// Nested repositories can report the same finding.
	foundBy := map[findingKey]*repository{}
	for _, r := range c.repositories {
		for _, finding := range r.findings {
			name, key := finding.At.Path(), findingKey{finding.At, finding.Check}
			if foundBy[key] = cmp.Or(foundBy[key], r); foundBy[key] != r {
				continue
			}
			open := c.findBuffersByPath(name)
			for _, b := range open {
				byURI[b.uri] = append(byURI[b.uri], c.convertFinding(finding))
			}
			if len(open) == 0 && finding.Severity > check.Info {
				uri := c.formatClientURI(name)
				byURI[uri] = append(byURI[uri], c.convertFinding(finding))
			}
		}
	}
	return byURI
}

// publishDiagnostics sends the diagnostics that have changed, and those of each edited buffer.
func (s *server) publishDiagnostics() {
	current := s.newDiagnosticConverter().collectDiagnostics()
	// Clear old URIs first: the client may treat an old URI and a new one as the same file.
	for _, uri := range slices.Sorted(maps.Keys(s.published)) {
		if b := s.findBufferByURI(uri); current[uri] == nil && (b == nil || b.uri != uri) {
			s.notify("textDocument/publishDiagnostics", object{"uri": uri, "diagnostics": []diagnostic{}})
		}
	}
	for _, b := range s.buffers {
		current[b.uri] = append([]diagnostic{}, current[b.uri]...)
	}
	for _, uri := range slices.Sorted(maps.Keys(current)) {
		params := object{"uri": uri, "diagnostics": current[uri]}
		isUnchanged := reflect.DeepEqual(current[uri], s.published[uri])
		if b := s.findBufferByURI(uri); b != nil {
			params["version"], isUnchanged = b.version, isUnchanged && b.isPublished
			b.isPublished = true
		}
		if !isUnchanged {
			s.notify("textDocument/publishDiagnostics", params)
		}
	}
	s.published = current
	var messages []string
	for _, r := range s.repositories {
		if r.err != nil {
			messages = append(messages, sanitize.RedactAndEscapeLine("ccfg, in "+vfs.ToOS(r.Root)+": "+r.err.Error()))
		}
	}
	s.showErrors(messages)
}

// showErrors displays those of messages that the previous call did not have.
func (s *server) showErrors(messages []string) {
	for _, message := range messages {
		if !slices.Contains(s.shownErrors, message) {
			s.notify("window/showMessage", object{"type": messageTypeError, "message": message})
		}
	}
	s.shownErrors = messages
}
