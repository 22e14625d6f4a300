package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"ccfg/core/sliceutil"
)

// flattener converts the parser's syntax tree to a Script.
type flattener struct {
	Script
	text string
}

// scope is what a command inherits from the constructs around it.
type scope struct {
	context   Context
	function  string
	redirects []Redirect
}

func (outer scope) withContext(constructs Context) scope {
	outer.context |= constructs
	return outer
}

func (f *flattener) getRange(node syntax.Node) Range {
	end := min(int(node.End().Offset()), len(f.text))
	return Range{min(int(node.Pos().Offset()), end), end}
}

func (f *flattener) recordBashOnlyConstruct(name string, position syntax.Pos) {
	start := min(int(position.Offset()), len(f.text))
	f.BashOnly = append(f.BashOnly, Construct{Range{start, min(start+len(name), len(f.text))}, name})
}

func (f *flattener) addStatements(list []*syntax.Stmt, outer scope) {
	for _, statement := range list {
		f.addStatement(statement, outer)
	}
}

func (f *flattener) addStatement(s *syntax.Stmt, outer scope) {
	if s == nil {
		return
	}
	if s.Background {
		outer = outer.withContext(Background)
	}
	redirects := f.convertRedirects(s.Redirs, outer)
	command := f.convertSimpleCommand(s.Cmd, outer)
	if command == nil {
		if len(redirects) > 0 {
			outer.redirects = slices.Concat(redirects, outer.redirects)
		}
		f.addCompoundCommand(s.Cmd, outer)
		return
	}
	if s.Cmd != nil {
		command.Range = f.getRange(s.Cmd)
	} else if len(redirects) > 0 {
		command.Range = redirects[0].Range
	}
	for _, redirect := range redirects {
		command.Range = Range{min(command.Start, redirect.Start), max(command.End, redirect.End)}
	}
	command.Redirects, command.Outer = redirects, outer.redirects
	command.Context, command.Function = outer.context, outer.function
	f.Commands = append(f.Commands, command)
}

// convertSimpleCommand returns nil for a compound command.
func (f *flattener) convertSimpleCommand(node syntax.Command, outer scope) *Command {
	switch node := node.(type) {
	case nil:
		return &Command{}
	case *syntax.CallExpr:
		convertAssign := func(assign *syntax.Assign) Assign { return f.convertAssign(assign, outer) }
		return &Command{Words: f.convertWords(node.Args, outer), Assigns: sliceutil.Map(node.Assigns, convertAssign)}
	case *syntax.DeclClause:
		return f.convertDeclaration(node, outer)
	case *syntax.TestClause:
		return f.convertKeywordCommand("[[", node, outer)
	case *syntax.ArithmCmd:
		return f.convertKeywordCommand("((", node, outer)
	case *syntax.LetClause:
		return f.convertKeywordCommand("let", node, outer)
	}
	return nil
}

func (f *flattener) convertKeywordCommand(name string, node syntax.Node, outer scope) *Command {
	f.recordBashOnlyConstruct(name, node.Pos())
	first := newLiteralWord(name, f.BashOnly[len(f.BashOnly)-1].Range)
	return &Command{Words: append([]Word{first}, f.convertNestedWords(node, outer)...)}
}

func (f *flattener) convertDeclaration(node *syntax.DeclClause, outer scope) *Command {
	command := &Command{Words: []Word{newLiteralWord(node.Variant.Value, f.getRange(node.Variant))}}
	for _, argument := range node.Args {
		switch {
		case argument.Name == nil:
			command.Words = append(command.Words, f.convertWord(argument.Value, outer))
		case argument.Naked:
			command.Words = append(command.Words, newLiteralWord(argument.Name.Value, f.getRange(argument)))
		default:
			command.Assigns = append(command.Assigns, f.convertAssign(argument, outer))
		}
	}
	return command
}

func (f *flattener) addCompoundCommand(node syntax.Command, outer scope) {
	switch node := node.(type) {
	case *syntax.BinaryCmd:
		f.addBinaryCommand(node, outer)
	case *syntax.Subshell:
		f.addStatements(node.Stmts, outer.withContext(Subshell))
	case *syntax.Block:
		f.addStatements(node.Stmts, outer.withContext(Group))
	case *syntax.IfClause:
		for ; node != nil; node = node.Else {
			f.addStatements(node.Cond, outer.withContext(Branch|Tested))
			f.addStatements(node.Then, outer.withContext(Branch))
		}
	case *syntax.CaseClause:
		f.Words = append(f.Words, f.convertWord(node.Word, outer))
		for _, item := range node.Items {
			f.Words = append(f.Words, f.convertWords(item.Patterns, outer)...)
			f.addStatements(item.Stmts, outer.withContext(Branch|Case))
		}
	case *syntax.WhileClause:
		f.addStatements(node.Cond, outer.withContext(Loop|Tested))
		f.addStatements(node.Do, outer.withContext(Loop))
	case *syntax.ForClause:
		if list, ok := node.Loop.(*syntax.WordIter); ok {
			f.LoopVariables = append(f.LoopVariables, list.Name.Value)
		} else {
			f.recordBashOnlyConstruct("((", node.Loop.Pos())
		}
		f.Words = append(f.Words, f.convertNestedWords(node.Loop, outer)...)
		f.addStatements(node.Do, outer.withContext(Loop))
	case *syntax.FuncDecl:
		if node.RsrvWord {
			f.recordBashOnlyConstruct("function", node.Pos())
		}
		if node.Name != nil {
			outer.function = node.Name.Value
		}
		f.addStatement(node.Body, outer.withContext(Function))
	case *syntax.TimeClause:
		f.addStatement(node.Stmt, outer.withContext(Timed))
	case *syntax.CoprocClause:
		f.recordBashOnlyConstruct("coproc", node.Pos())
		f.addStatement(node.Stmt, outer.withContext(Background))
	}
}

func (f *flattener) addBinaryCommand(node *syntax.BinaryCmd, outer scope) {
	left, right := PipesOut, PipesIn
	switch node.Op {
	case syntax.AndStmt:
		left, right = Tested, 0
	case syntax.OrStmt:
		left, right = Tested, AfterOr
	case syntax.PipeAll:
		f.recordBashOnlyConstruct("|&", node.OpPos)
	}
	f.addStatement(node.X, outer.withContext(left))
	f.addStatement(node.Y, outer.withContext(right))
}

func (f *flattener) convertAssign(node *syntax.Assign, outer scope) Assign {
	assign := Assign{Value: f.convertWord(node.Value, outer)}
	if node.Name != nil {
		assign.Name = node.Name.Value
	}
	if node.Index != nil {
		f.Words = append(f.Words, f.convertNestedWords(node.Index, outer)...)
	}
	if node.Array != nil {
		f.recordBashOnlyConstruct("(", node.Array.Pos())
		list := f.newExpansionPart(Other, node.Array, Unquoted)
		list.Inner = f.convertNestedWords(node.Array, outer)
		assign.Value = Word{Range: list.Range, Value: list.Text, Parts: []Part{list}}
	}
	return assign
}

func (f *flattener) convertRedirects(list []*syntax.Redirect, outer scope) []Redirect {
	var redirects []Redirect
	for _, node := range list {
		redirect := Redirect{Op: node.Op.String(), Target: f.convertWord(node.Word, outer)}
		redirect.Range = Range{min(int(node.Pos().Offset()), redirect.Target.Start), redirect.Target.End}
		if node.N != nil {
			redirect.Descriptor = node.N.Value
		}
		if node.Hdoc != nil {
			redirect.Body = f.joinParts(node.Hdoc, f.convertParts(node.Hdoc.Parts, Double, outer))
		}
		if node.Op == syntax.WordHdoc || node.Op == syntax.RdrAll || node.Op == syntax.AppAll {
			f.recordBashOnlyConstruct(redirect.Op, node.OpPos)
		}
		redirects = append(redirects, redirect)
	}
	return redirects
}
