package jsonschema

import (
	"errors"

	"ccfg/core/check"
	"ccfg/core/source"
	"ccfg/core/syntax/jsregexp"
)

// compiledPattern is a regular expression as Claude Code compiles it: with JavaScript's strict "u" flag.
type compiledPattern struct {
	compiled *jsregexp.Regexp
	err      error
}

func (s *Schema) compilePattern(text string) compiledPattern {
	found, ok := s.patterns[text]
	if !ok {
		found.compiled, found.err = jsregexp.CompileUnicode(text)
		s.patterns[text] = found
	}
	return found
}

func (p compiledPattern) matches(text string) bool {
	if p.err != nil {
		return false
	}
	found, _ := p.compiled.Match(text) // a timeout counts as no match
	return found
}

func (s *Schema) checkPattern(text string, at source.Span) {
	if err := s.compilePattern(text).err; errors.Is(err, jsregexp.ErrTooLong) {
		s.Unchecked = append(s.Unchecked, check.Finding{
			At: at, Message: "the pattern " + err.Error() + ", so ccfg cannot check it",
			Help: `shorten it, or list the values in "enum"`,
		})
	} else if err != nil {
		s.recordRejection(at, check.Quote(text)+" is not a valid pattern ("+err.Error()+")",
			`write it for JavaScript's "u" flag: escape only ^ $ \ . * + ? ( ) [ ] { } | /, and put - last in [ ]`, nil)
	}
}
