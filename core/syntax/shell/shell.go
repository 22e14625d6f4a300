// Package shell parses shell text, without running it, into a flat list of simple commands.
//
// Start at Parse. Each Command has its Words, and a Context that lists the constructs that enclose it.
package shell

import (
	"errors"
	"runtime"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// MaxSize is the size in bytes of the longest text that Parse accepts.
const MaxSize = 256 << 10

// maxFrames limits the parser's stack depth. It allows a few hundred levels of nesting.
const maxFrames = 3000

// Range is a byte range of the parsed text.
type Range struct{ Start, End int }

// Script is a parsed text.
type Script struct {
	// Commands includes nested commands, and is sorted by start offset.
	Commands []*Command
	// Words are those outside any command: the list of a for loop, the subject and patterns of a case.
	Words []Word
	// LoopVariables are the names that for loops set.
	LoopVariables []string
	// BashOnly lists the syntax that a POSIX shell, such as dash, rejects or interprets differently.
	BashOnly []Construct
}

// Construct is a syntax element, named by its source text: "[[", "<<<", "&>".
type Construct struct {
	Range
	Name string
}

// Command is one simple command. `export`, `[[`, `((` and `let` count as commands of that name.
type Command struct {
	Range
	// Words is empty for a bare assignment or redirect.
	Words     []Word
	Assigns   []Assign
	Redirects []Redirect
	// Outer has the redirects of the groups and loops around the command.
	Outer   []Redirect
	Context Context
	// Function names the innermost function that contains the command.
	Function string
}

// Name returns the value of the first word, or "".
func (c *Command) Name() string {
	if len(c.Words) == 0 {
		return ""
	}
	return c.Words[0].Value
}

// AllWords lists the command's words, assigned values, redirect targets and here-documents.
func (c *Command) AllWords() []Word {
	words := slices.Clone(c.Words)
	for _, assign := range c.Assigns {
		words = append(words, assign.Value)
	}
	for _, redirect := range slices.Concat(c.Redirects, c.Outer) {
		words = append(words, redirect.Target, redirect.Body)
	}
	return words
}

// Assign is NAME=value: before a command, alone, or after a declaration such as `export`.
type Assign struct {
	Name  string
	Value Word
}

// Redirect is one redirection.
type Redirect struct {
	Range
	// Descriptor is the number before Op, if any. Op is as written: ">", ">>", ">&", "<", "<<", "&>".
	Descriptor, Op string
	// Body is the text of a here-document.
	Target, Body Word
}

// duplicatesFileDescriptor reports whether the target is another descriptor, as in 2>&1.
func (r Redirect) duplicatesFileDescriptor() bool {
	return (r.Op == ">&" || r.Op == "<&") && strings.Trim(r.Target.Value, "0123456789-") == ""
}

// WritesFile reports whether the target is a file that is written.
func (r Redirect) WritesFile() bool {
	return strings.Contains(r.Op, ">") && !r.duplicatesFileDescriptor()
}

// ReadsFile reports whether the target is a file that is read.
func (r Redirect) ReadsFile() bool { return r.Op == "<" || r.Op == "<>" }

// Context is the set of constructs that enclose a command, at any depth.
type Context uint

// The constructs.
const (
	// PipesOut is the left side of a pipe, and PipesIn the right.
	PipesOut Context = 1 << iota
	PipesIn
	Subshell
	// Group is { }.
	Group
	// Substitution is $( ), backticks or <( ).
	Substitution
	Loop
	// Branch is any part of an if or a case.
	Branch
	// Tested means that if, while, && or || acts on the command's exit status.
	Tested
	Function
	Background
	// AfterOr is the right side of ||.
	AfterOr
	// Timed follows the keyword `time`, which is not among the command's words.
	Timed
	// Case is a branch of a case, and a Branch too.
	Case
)

// Has reports whether c includes any of constructs.
func (c Context) Has(constructs Context) bool { return c&constructs != 0 }

// Error is the position and cause of a parse failure.
type Error struct {
	Offset  int
	Message string
	// ExceedsLimit means that the text may be valid, but exceeds one of ccfg's limits.
	ExceedsLimit bool
}

func (e *Error) Error() string { return e.Message }

// IsUnterminated reports whether a quote or bracket is never closed, which every shell rejects.
// The parser library indicates this only in its message.
func (e *Error) IsUnterminated() bool {
	return strings.Contains(e.Message, "without closing quote") || strings.Contains(e.Message, "without matching")
}

// Parse parses text as bash does. Its error is always an *Error.
func Parse(text string) (*Script, error) {
	if len(text) > MaxSize {
		return nil, &Error{Message: "the shell text is over 256 KiB, the most that ccfg reads", ExceedsLimit: true}
	}
	file, err := syntax.NewParser().Parse(depthLimitedReader{strings.NewReader(text)}, "")
	if err != nil {
		return nil, convertError(err)
	}
	f := flattener{text: text}
	f.addStatements(file.Stmts, scope{})
	slices.SortStableFunc(f.Commands, func(a, b *Command) int { return a.Start - b.Start })
	slices.SortStableFunc(f.BashOnly, func(a, b Construct) int { return a.Start - b.Start })
	return &f.Script, nil
}

func convertError(err error) *Error {
	if own, ok := errors.AsType[*Error](err); ok {
		return own
	}
	if parseErr, ok := errors.AsType[syntax.ParseError](err); ok {
		return &Error{Offset: int(parseErr.Pos.Offset()), Message: parseErr.Text}
	}
	if langErr, ok := errors.AsType[syntax.LangError](err); ok {
		return &Error{Offset: int(langErr.Pos.Offset()), Message: "bash does not support " + langErr.Feature}
	}
	return &Error{Message: err.Error()}
}

// depthLimitedReader fails when called from a stack deeper than maxFrames, because the parser has no limit of its own.
type depthLimitedReader struct{ text *strings.Reader }

func (r depthLimitedReader) Read(buffer []byte) (int, error) {
	if runtime.Callers(maxFrames, make([]uintptr, 1)) > 0 {
		return 0, &Error{Message: "the shell text exceeds ccfg's nesting limit", ExceedsLimit: true}
	}
	return r.text.Read(buffer)
}
