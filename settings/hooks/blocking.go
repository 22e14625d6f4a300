package hooks

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"ccfg/core/syntax/shell"
)

// blockingBehavior describes how a program can respond to a PreToolUse event, according to its source text.
type blockingBehavior struct {
	// exitsWith2 and printsDecision each block the call. isIndeterminate means that analysis cannot rule out blocking.
	exitsWith2, printsDecision, isIndeterminate bool
	// exit1At and invalidDecisionAt locate attempts to block that have no effect. They are zero if there is none.
	exit1At, invalidDecisionAt shell.Range
}

var (
	exitPattern     = compileRegexpLazily(`(?:\bexit|SystemExit)\( *([^\s)]*)|\bexitCode *= *(\w+)|^\s*exit +(\w+)`)
	returnPattern   = compileRegexpLazily(`\breturn 2\b`)
	denyPattern     = compileRegexpLazily(`(?:permissionDecision|\bdecision)[\\"']* *[:=] *[\\"']*(?:deny|block)\b`)
	blockPattern    = compileRegexpLazily(`\bdecision[\\"']* *[:=] *[\\"']*block\b|\bcontinue[\\"']* *: *(?i:false)`)
	ownErrorPattern = compileRegexpLazily(
		`(?i)except|catch|command -v|which |usage|not (?:found|installed)|is required|\bcd |invalid json`)
)

func compileRegexpLazily(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

func (prog *program) analyzeBlocking() blockingBehavior {
	prog.blockingOnce.Do(func() {
		if prog.script != nil {
			prog.recordShellExitStatuses()
		} else {
			prog.recordNonShellExitStatuses()
		}
		prog.detectDecisionJSONOutput()
	})
	return prog.blocking
}

func (prog *program) recordShellExitStatuses() {
	prog.blocking.isIndeterminate = prog.runsDynamicCode()
	for _, command := range prog.script.Commands {
		switch name := command.Name(); {
		case (name == "exit" || name == "return") && len(command.Words) > 1:
			if status := command.Words[1].Value; name == "exit" || status == "2" {
				prog.recordExit(status, command.Range)
			}
		case prog.file != nil && delegatesToUserProgram(command):
			prog.blocking.isIndeterminate = true
		}
	}
}

// delegatesToUserProgram reports whether command starts another user program whose result may become the script's
// result.
func delegatesToUserProgram(command *shell.Command) bool {
	if len(command.Words) == 0 || command.Context.Has(shell.Substitution|shell.Tested) {
		return false
	}
	name := command.Name()
	return name == "exec" || !command.Words[0].Literal || isInterpreter(name) || findInvokedScript(command.Words) != nil
}

func (prog *program) recordNonShellExitStatuses() {
	for _, found := range prog.findSubmatchOffsetsPerLine(exitPattern, "xit") {
		status := string(exitPattern().ExpandString(nil, "$1$2$3", prog.text, found))
		prog.recordExit(status, shell.Range{Start: found[0], End: found[1]})
	}
	if prog.blocking.isIndeterminate && prog.findSubmatchOffsetsPerLine(returnPattern, "return 2") != nil {
		prog.blocking.exitsWith2 = true
	}
}

func (prog *program) recordExit(status string, at shell.Range) {
	switch {
	case status == "2":
		prog.blocking.exitsWith2 = true
	case status == "1" && prog.blocking.exit1At.End == 0 && !prog.isExitInErrorHandler(at.Start):
		prog.blocking.exit1At = at
	case strings.Trim(status, "0123456789") != "":
		prog.blocking.isIndeterminate = true
	}
}

// isExitInErrorHandler reports whether the exit at exitOffset handles an error of the program itself. Status 1 is then
// correct.
func (prog *program) isExitInErrorHandler(exitOffset int) bool {
	const lookBack = 200
	lines := strings.Split(prog.text[max(0, exitOffset-lookBack):exitOffset], "\n")
	return ownErrorPattern().MatchString(strings.Join(lines[max(0, len(lines)-3):], "\n"))
}

func (prog *program) detectDecisionJSONOutput() {
	isWellFormed := prog.contains("hookSpecificOutput") && prog.contains("hookEventName") &&
		prog.contains("permissionDecision")
	switch denials := prog.findSubmatchOffsetsPerLine(denyPattern, "ecision"); {
	case prog.findSubmatchOffsetsPerLine(blockPattern, "decision", "continue") != nil,
		isWellFormed && prog.contains("deny"):
		prog.blocking.printsDecision = true
	case isWellFormed, denials == nil && prog.contains("ecision"):
		prog.blocking.isIndeterminate = true
	case denials != nil:
		prog.blocking.invalidDecisionAt = shell.Range{Start: denials[0][0], End: denials[0][1]}
	}
}

// provablyBlocksToolCalls reports whether the hook provably blocks some calls.
func (inv *hookInvocation) provablyBlocksToolCalls() bool {
	return inv.Event == "PreToolUse" && slices.ContainsFunc(inv.programs, func(prog *program) bool {
		return prog.analyzeBlocking().exitsWith2 || prog.analyzeBlocking().printsDecision
	})
}

// mayBlockToolCalls reports whether the hook can block, or runs code that cannot be analyzed.
func (inv *hookInvocation) mayBlockToolCalls() bool {
	return inv.provablyBlocksToolCalls() ||
		slices.ContainsFunc(inv.programs, func(prog *program) bool { return prog.analyzeBlocking().isIndeterminate }) ||
		slices.ContainsFunc(inv.scripts, func(script *scriptRef) bool { return script.program == nil })
}
