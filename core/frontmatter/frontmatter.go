// Package frontmatter parses the YAML at the top of rules, CLAUDE.md files, skills, commands and subagents as
// Claude Code does, including its repair step, and reports where the result differs from what the author wrote.
//
// Read is the entry point. fences.go, yaml.go, tabs.go and repair.go reproduce Claude Code's behavior. The other files
// diagnose problems: recover.go reconstructs the intended keys, entry_fix.go builds the fixes, misread.go finds
// truncated values, and unrecognized.go finds frontmatter that Claude Code treats as body text.
package frontmatter

import (
	"ccfg/core/check"
	"ccfg/core/document"
	"ccfg/core/source"
)

// MaxSize is the maximum size of frontmatter that ccfg parses, in bytes.
const MaxSize = 128 << 10

// Block is the frontmatter of a file. All its spans point into that file, even after a repair.
type Block struct {
	// Fields is the object that Claude Code sees. It is nil if the frontmatter is absent, empty or discarded.
	Fields *document.Value
	// IntendedFields approximates the object that the author wrote. It equals Fields unless keys were discarded.
	IntendedFields *document.Value
	// Span covers what Claude Code treats as frontmatter, including both fences. It is zero if there is none.
	Span source.Span
	// Body is the rest of the file, without a BOM.
	Body source.Span
	// Repaired lists the values and indentation that the repair rewrote. It is empty if no repair was needed.
	Repaired []source.Span
	// Problems contains either one problem that discards keys, or any number of other problems.
	Problems []Problem
}

// ProblemKind classifies a Problem by its effect.
type ProblemKind int

// The problem kinds. The first three discard keys.
const (
	// Unrecognized frontmatter has an invalid fence or encoding, and remains in the body as text.
	Unrecognized ProblemKind = iota + 1
	// Invalid frontmatter cannot be repaired and is discarded.
	Invalid
	// Truncated frontmatter ends at a "---" within a line, and the remainder becomes body text.
	Truncated
	// TooLarge frontmatter exceeds ccfg's limits, so what Claude Code sees is unknown.
	TooLarge
	// Misread is a value that loses text to a comment or tag, or that the repair changes.
	Misread
	// NeedsRepair is YAML that Claude Code reads as intended but other tools reject.
	NeedsRepair
)

// Problem is one error in frontmatter. The caller adds the consequence for its kind of file.
type Problem struct {
	check.Problem
	Kind ProblemKind
	// Key is the top-level key that contains the error, or "".
	Key string
}

func newProblem(kind ProblemKind, at source.Span, message, help string) *Problem {
	return &Problem{Kind: kind, Problem: *check.NewProblem(at, message, help)}
}

// FindProblemThatDiscardsKeys returns the problem that discards some or all keys, or nil.
func (b *Block) FindProblemThatDiscardsKeys() *Problem {
	if len(b.Problems) > 0 && b.Problems[0].Kind <= Truncated {
		return &b.Problems[0]
	}
	return nil
}

// MeasureDiscardedFields measures IntendedFields, for a finding that reports them as discarded.
func (b *Block) MeasureDiscardedFields() check.Extent {
	return check.Extent{Size: check.CountJSONEntries(b.IntendedFields.CanonicalJSON())}
}

// LimitExceededProblem returns the problem of frontmatter that exceeds ccfg's limits, or nil.
func (b *Block) LimitExceededProblem() *Problem {
	if len(b.Problems) > 0 && b.Problems[0].Kind == TooLarge {
		return &b.Problems[0]
	}
	return nil
}

// DiscardedKeys returns the keys that the author wrote and Claude Code does not see.
func (b *Block) DiscardedKeys() (keys []string) {
	if b.FindProblemThatDiscardsKeys() == nil {
		return nil
	}
	for member := range b.IntendedFields.EffectiveMembers() {
		if b.Fields.Get(member.Key) == nil {
			keys = append(keys, member.Key)
		}
	}
	return keys
}

// Read returns the frontmatter of file, never nil. The result is cached, so callers must not modify it.
func Read(file *source.File) *Block { return source.ComputeOnce(file, parseBlock) }

func parseBlock(file *source.File) *Block {
	block := &Block{Body: trimBOM(file)}
	switch text, found := block.cutTextBetweenFences(); {
	case !found:
		block.detectMalformedFences()
	case len(text.Text()) > MaxSize:
		block.recordLimitExceeded(block.Span.Sub(0, len(fence)), "over 128 KiB of YAML, the most that ccfg reads")
	default:
		block.parseFields(text)
		block.detectPrematureClosingFence(text)
	}
	return block
}

// parseFields parses text, the content between the fences.
func (b *Block) parseFields(text source.Span) {
	value, err := parseYAML(text)
	var repairs []check.Edit
	if err != nil && !err.ExceedsLimit {
		if value, repairs = repairYAML(text); value != nil {
			err = nil
		}
	}
	switch {
	case err != nil && err.ExceedsLimit:
		b.recordLimitExceeded(err.At, err.Message)
	case value.Is(document.Object):
		b.Fields, b.IntendedFields = value, value
		b.detectMisparsedYAMLValues(text, repairs)
	case !value.Is(document.Null):
		b.recordInvalidYAML(text, err)
	}
}

func (b *Block) recordLimitExceeded(at source.Span, excessDescription string) {
	b.Problems = []Problem{*newProblem(TooLarge, at, "the frontmatter has "+excessDescription,
		"make it smaller and simpler")}
}

// recordInvalidYAML records why text is not an object. err is nil if text is a valid value of another kind.
func (b *Block) recordInvalidYAML(text source.Span, err *document.SyntaxError) {
	recovered := parseEntriesIndividually(text)
	if recovered.keyCount == 0 {
		return // plain text between two thematic breaks
	}
	first := newProblem(Invalid, firstLine(text), "no top-level keys", `write each line as "key: value", unindented`)
	if len(recovered.errors) > 0 {
		first = recovered.errors[0]
	} else if err != nil {
		first.At, first.Message = err.At, err.Message
	}
	if isRepairableAfterCRLFToLF(text) {
		first.Message += "; Claude Code repairs this only with LF line endings, not CRLF"
	}
	b.IntendedFields = recovered.intended
	b.recordSyntaxProblem(*first, recovered.fix)
}

// recordSyntaxProblem records an entry error, whose Message is only the cause, as the one problem of b.
func (b *Block) recordSyntaxProblem(problem Problem, fix *check.Fix) {
	problem.Message, problem.Fix = "the frontmatter is not valid YAML ("+problem.Message+")", fix
	b.Problems = []Problem{problem}
}
