package check

import "ccfg/core/source"

// Problem is an error that a parser or validator found. A check turns it into a Finding by adding the consequence,
// which depends on the kind of file.
type Problem struct {
	At source.Span
	// Message is a clause that ", so ..." can follow: `this PreToolUse hook has no "type"`.
	Message string
	// Help says what to write instead.
	Help string
	Fix  *Fix
}

// ToFinding converts p to a Finding. consequence is a clause such as "this rule always loads".
func (p *Problem) ToFinding(consequence string) Finding {
	return Finding{At: p.At, Message: p.Message + ", so " + consequence, Help: p.Help, Fix: p.Fix}
}

// NewProblem returns a Problem without a Fix.
func NewProblem(at source.Span, message, help string) *Problem {
	return &Problem{At: at, Message: message, Help: help}
}

// WithFix sets p.Fix, which may be nil, and returns p.
func (p *Problem) WithFix(fix *Fix) *Problem {
	p.Fix = fix
	return p
}
