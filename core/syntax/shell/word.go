package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"ccfg/core/sliceutil"
)

// Word is one word of a command. The zero Word is an absent one.
type Word struct {
	Range
	// Value is the word without its quotes and escapes. Expansions stay as written.
	Value string
	// Literal means that the program gets exactly Value: every part is Text.
	Literal bool
	Parts   []Part
}

// Part is a segment of a word.
type Part struct {
	// Range excludes the quotes around the part.
	Range
	Kind    Kind
	Quoting Quoting
	// Text is what the part adds to the word's Value.
	Text string
	// Name is a Variable's name, and Operator what follows it in braces, such as ":-" or "%".
	Name, Operator string
	// Inner has the words within an expansion, such as a variable's default.
	Inner []Word
}

// Kind is what the shell does with a Part.
type Kind int

// The kinds of part.
const (
	Text Kind = iota
	Variable
	// Output is $( ), backticks or <( ). Its commands are among the Script's.
	Output
	// Glob is unquoted text with *, ?, [ ] or a list in braces.
	Glob
	// Tilde is a leading ~, which expands to the home directory.
	Tilde
	// Other is arithmetic, an array, or $'...' with an escape in it.
	Other
)

// Quoting is the kind of quotes around a Part.
type Quoting int

// The kinds of quoting.
const (
	Unquoted Quoting = iota
	Single
	Double
)

// HasPart reports whether the word has a part of that kind.
func (w Word) HasPart(kind Kind) bool {
	return slices.ContainsFunc(w.Parts, func(part Part) bool { return part.Kind == kind })
}

// AppendVariables appends the variables of w to variables, including those within other expansions.
func (w Word) AppendVariables(variables []Part) []Part {
	for _, part := range w.Parts {
		if part.Kind == Variable {
			variables = append(variables, part)
		}
		for _, inner := range part.Inner {
			variables = inner.AppendVariables(variables)
		}
	}
	return variables
}

func newLiteralWord(text string, span Range) Word {
	return Word{Range: span, Value: text, Literal: true, Parts: []Part{{Range: span, Text: text}}}
}

func (f *flattener) convertWords(list []*syntax.Word, outer scope) []Word {
	return sliceutil.Map(list, func(node *syntax.Word) Word { return f.convertWord(node, outer) })
}

// convertNestedWords converts the outermost words below root.
func (f *flattener) convertNestedWords(root syntax.Node, outer scope) []Word {
	var words []Word
	syntax.Walk(root, func(node syntax.Node) bool {
		word, ok := node.(*syntax.Word)
		if ok {
			words = append(words, f.convertWord(word, outer))
		}
		return !ok
	})
	return words
}

func (f *flattener) convertWord(node *syntax.Word, outer scope) Word {
	if node == nil || len(node.Parts) == 0 {
		return Word{Literal: true}
	}
	parts := f.convertParts(node.Parts, Unquoted, outer)
	if first, ok := node.Parts[0].(*syntax.Lit); ok && (first.Value == "~" || strings.HasPrefix(first.Value, "~/")) {
		tilde := Part{Range: Range{parts[0].Start, parts[0].Start + 1}, Kind: Tilde, Text: "~"}
		parts[0].Start, parts[0].Text = tilde.End, parts[0].Text[1:]
		parts = append([]Part{tilde}, parts...)
	}
	return f.joinParts(node, parts)
}

func (f *flattener) joinParts(node *syntax.Word, parts []Part) Word {
	word := Word{Range: f.getRange(node), Literal: true, Parts: parts}
	var value strings.Builder
	for _, part := range parts {
		value.WriteString(part.Text)
		word.Literal = word.Literal && part.Kind == Text
	}
	word.Value = value.String()
	return word
}

func (f *flattener) convertParts(list []syntax.WordPart, quoting Quoting, outer scope) []Part {
	var parts []Part
	for _, node := range list {
		if quoted, ok := node.(*syntax.DblQuoted); ok {
			parts = append(parts, f.convertParts(quoted.Parts, Double, outer)...)
		} else {
			parts = append(parts, f.convertPart(node, quoting, outer))
		}
	}
	return parts
}

func (f *flattener) convertPart(node syntax.WordPart, quoting Quoting, outer scope) Part {
	captured := scope{context: outer.context | Substitution, function: outer.function}
	switch node := node.(type) {
	case *syntax.Lit:
		part := Part{Range: f.getRange(node), Quoting: quoting, Text: unescape(node.Value, quoting)}
		if quoting == Unquoted && isGlob(node.Value) {
			part.Kind = Glob
		}
		return part
	case *syntax.SglQuoted:
		return f.convertSingleQuoted(node)
	case *syntax.ParamExp:
		return f.convertVariable(node, quoting, outer)
	case *syntax.CmdSubst:
		f.addStatements(node.Stmts, captured)
		return f.newExpansionPart(Output, node, quoting)
	case *syntax.ProcSubst:
		f.recordBashOnlyConstruct(node.Op.String(), node.Pos())
		f.addStatements(node.Stmts, captured)
		return f.newExpansionPart(Output, node, quoting)
	case *syntax.ExtGlob:
		f.recordBashOnlyConstruct(node.Op.String(), node.Pos())
		return f.newExpansionPart(Glob, node, quoting)
	}
	part := f.newExpansionPart(Other, node, quoting)
	part.Inner = f.convertNestedWords(node, outer)
	return part
}

func (f *flattener) newExpansionPart(kind Kind, node syntax.Node, quoting Quoting) Part {
	at := f.getRange(node)
	return Part{Range: at, Kind: kind, Quoting: quoting, Text: f.text[at.Start:at.End]}
}

func (f *flattener) convertSingleQuoted(node *syntax.SglQuoted) Part {
	if node.Dollar {
		f.recordBashOnlyConstruct("$'", node.Pos())
		if strings.Contains(node.Value, `\`) {
			return f.newExpansionPart(Other, node, Single)
		}
	}
	end := max(f.getRange(node).End-1, 0)
	return Part{Range: Range{max(end-len(node.Value), 0), end}, Quoting: Single, Text: node.Value}
}

func (f *flattener) convertVariable(node *syntax.ParamExp, quoting Quoting, outer scope) Part {
	part := f.newExpansionPart(Variable, node, quoting)
	part.Inner = f.convertNestedWords(node, outer)
	if node.Param != nil {
		part.Name = node.Param.Value
	}
	switch {
	case node.Exp != nil:
		part.Operator = node.Exp.Op.String()
	case node.Repl != nil:
		part.Operator = "/"
	case node.Slice != nil:
		part.Operator = ":"
	}
	if node.Excl || node.Index != nil || part.Operator == ":" || strings.ContainsAny(part.Operator, "/^,@") {
		f.recordBashOnlyConstruct(part.Text, node.Pos())
	}
	return part
}

// unescape removes the backslashes that the shell removes.
func unescape(text string, quoting Quoting) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	var unescaped strings.Builder
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' && i+1 < len(text) && (quoting == Unquoted || strings.IndexByte("$`\"\\", text[i+1]) >= 0) {
			i++
		}
		unescaped.WriteByte(text[i])
	}
	return unescaped.String()
}

func isGlob(text string) bool {
	var inClass, inBraces, hasBraceList bool
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case c == '*', c == '?', c == ']' && inClass, c == '}' && hasBraceList:
			return true
		case c == '[':
			inClass = true
		case c == '{':
			inBraces = true
		case inBraces && (c == ',' || strings.HasPrefix(text[i:], "..")):
			hasBraceList = true
		}
	}
	return false
}
