// Package jsregexp compiles regular expressions as JavaScript does, within limits on size and time.
//
// The engine is regexp2. Compile first translates the pattern, because regexp2 also accepts syntax of .NET.
package jsregexp

import (
	"errors"
	"fmt"
	"time"

	"github.com/dlclark/regexp2/v2"
	"github.com/dlclark/regexp2/v2/syntax"
)

const (
	// MaxSize is the longest pattern, in bytes, that is compiled.
	MaxSize = 16 << 10
	// MatchTimeout is how long one match may take.
	MatchTimeout = 250 * time.Millisecond
)

// Errors for ccfg's own limits. Each message is a predicate that follows the pattern's name.
var (
	ErrTooLong = errors.New("is over 16 KiB, the longest pattern that ccfg reads")
	ErrTimeout = errors.New("backtracks so much that matching timed out")
)

// Regexp is a compiled pattern. It is safe for concurrent use.
type Regexp struct{ compiled *regexp2.Regexp }

// Compile is new RegExp(pattern). An error other than ErrTooLong means that JavaScript rejects pattern.
func Compile(pattern string) (*Regexp, error) { return compile(pattern, false) }

// CompileUnicode is new RegExp(pattern, "u"), the stricter form that JSON Schema validators use.
func CompileUnicode(pattern string) (*Regexp, error) { return compile(pattern, true) }

func compile(pattern string, unicode bool) (*Regexp, error) {
	if len(pattern) > MaxSize {
		return nil, ErrTooLong
	}
	translated, err := translateToRegexp2Syntax(pattern, unicode)
	if err != nil {
		return nil, err
	}
	options := regexp2.ECMAScript
	if unicode {
		options |= regexp2.Unicode
	}
	compiled, err := regexp2.Compile(translated, options)
	if syntaxErr, ok := errors.AsType[*syntax.Error](err); ok {
		// The library's message includes the translated pattern, which the user did not write.
		return nil, fmt.Errorf(string(syntaxErr.Code), syntaxErr.Args...)
	} else if err != nil {
		return nil, err
	}
	compiled.MatchTimeout = MatchTimeout
	return &Regexp{compiled}, nil
}

// Match reports whether the pattern occurs anywhere in text. The only error is ErrTimeout.
func (r *Regexp) Match(text string) (bool, error) {
	found, err := r.compiled.MatchString(text)
	if err != nil {
		return false, ErrTimeout
	}
	return found, nil
}
