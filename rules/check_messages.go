package rules

import (
	"cmp"
	"strings"

	"ccfg/core/check"
	"ccfg/core/document"
)

// Problems lists the errors that prevent patterns from matching, whichever files exist.
// Each message is a clause that ", so it matches no file" can follow.
func (p *Paths) Problems() (problems []check.Problem) {
	if p == nil {
		return nil
	}
	for _, d := range p.diagnoseEntries(nil) {
		if d.category == unmatchable || d.category == misread {
			problems = append(problems, p.newProblem(d))
		}
	}
	return problems
}

func (p *Paths) newProblem(d *diagnosis) check.Problem {
	expand := strings.NewReplacer(
		"$pattern", check.Quote(d.pattern),
		"$related", d.related,
		"$file", d.file,
		"$replacement", document.QuoteYAML(d.replacement),
	).Replace
	template := messageTemplates[d.reason]
	help := cmp.Or(template.help, "write $replacement")
	return check.Problem{At: d.at, Message: expand(template.message), Help: expand(help), Fix: d.newFix(p.At)}
}

func (p *Paths) newFinding(d *diagnosis) check.Finding {
	problem := p.newProblem(d)
	finding := check.Finding{At: problem.At, Message: problem.Message, Help: problem.Help, Fix: problem.Fix}
	switch {
	case d.disablesRule:
		finding = problem.ToFinding("this rule never loads")
	case d.isUnmatchableNegation(), d.category == ineffectiveNegation && d.file == "":
		finding = problem.ToFinding("it excludes no file")
	case d.category == ineffectiveNegation:
		finding = problem.ToFinding("this rule still loads for " + d.file)
	case d.category == unmatchable, d.category == misread:
		finding = problem.ToFinding("it matches no file")
	}
	if d.isLikelyHarmless {
		finding.Severity = check.Info
	}
	return finding
}

const (
	relativePathHelp = "make the path relative to the directory that contains .claude"
	listHelp         = `write each pattern in straight quotes on its own line, after "- "`
	moveLastHelp     = "move it to the end of the list"
	baseDirHelp      = "patterns in this rule are relative to $related; "
	extglobMessage   = "$pattern uses unsupported extglob syntax"
	noMatchMessage   = "$pattern matches no file"
)

// messageTemplates has the text for each reason. $name is a placeholder for a field of diagnosis.
// An empty help means "write $replacement".
var messageTemplates = [...]struct{ message, help string }{
	onlyNegations:      {`"paths" has only negations`, `add a pattern such as "**/*.ts" before them`},
	exceedsBraceBudget: {"$pattern exceeds the limit of 1,000 expanded patterns", "use * or a class such as [0-9]"},
	escapedComma:       {"$pattern ends at a comma, which cannot be escaped", `use "?" to match the comma`},
	absolutePath:       {"$pattern is an absolute path", relativePathHelp},
	regexpSyntax:       {"$pattern is a regular expression, not a glob", `write a glob such as "src/**/*.ts"`},
	extglobSyntax:      {extglobMessage, ""},
	extglobNegation:    {extglobMessage, `list the patterns to match, then exclusions that start with "!"`},
	pipeAlternatives:   {extglobMessage, `write alternatives as "{a,b}" or as separate patterns`},
	leadingDotSlash:    {`$pattern starts with "./", which is not resolved`, ""},
	spaceAfterNegation: {`$pattern has a space after the "!"`, ""},
	leadingHash:        {`$pattern starts with "#" and is a comment`, `write '\#' to match a literal "#"`},
	leadingTilde:       {`$pattern starts with "~", which is not expanded`, relativePathHelp},
	leadingVariable:    {"$pattern starts with a variable, which is not expanded", relativePathHelp},
	backslashSeparator: {"$pattern separates directories with a backslash, which is an escape character", ""},
	parentSegment:      {`$pattern contains "..", which is not resolved`, relativePathHelp},
	innerDotSegment:    {`$pattern contains "/./", which is not resolved`, ""},
	outerDotSegment:    {`$pattern has a "." segment, which is not resolved`, `write "**/*" to match every file`},
	doubleSlash:        {"$pattern contains a double slash", ""},
	unclosedBrace:      {`$pattern has an unclosed "{"`, `add the "}"`},
	braceRange: {
		"$pattern has a brace range, which is not expanded",
		`write "{1,2,3}" or a class such as "[1-3]"`,
	},
	posixClass:     {"$pattern has an unsupported POSIX class", `write a range such as "[0-9]"`},
	unclosedClass:  {`$pattern has an unclosed "["`, `close it, or write '\[' to match a literal "["`},
	bracketInClass: {`$pattern has "]" inside a character class`, `escape the brackets, as in 'app/\[id\]/**'`},
	emptyClass:     {"$pattern has an empty character class", `write ranges from low to high, as in "[0-9]"`},

	flowListAsText:   {"the list $pattern is not valid YAML and is read as a string, including its brackets", listHelp},
	commentInPattern: {"$pattern is read as one pattern, including the comment", listHelp},
	quotesInPattern:  {"$pattern is read with its quotes as part of the pattern", listHelp},
	dashInPattern:    {"$pattern is read with its dash as part of the pattern", listHelp},
	missingComma:     {"$pattern is read as one pattern, because only commas separate patterns", listHelp},

	negatedClass: {
		"$pattern has a negated class, which is unsupported, so it matches the characters that it lists",
		`match all files, then exclude some with a pattern that starts with "!"`,
	},
	unescapedBrackets: {"the brackets in $pattern are a character class, so it does not match $file", ""},
	globstarInName:    {`the "**" in $pattern is part of a name and acts as "*", so it misses subdirectories`, ""},
	matchesAtAnyDepth: {
		`$pattern matches "$related" at any depth, so this rule also loads for $file`,
		"write $replacement to match only the top-level directory",
	},

	negationAsTag:      {"YAML parses $pattern as a tag and drops it", "put it in quotes"},
	negationFirst:      {"$pattern follows no positive pattern, and the last match takes precedence", moveLastHelp},
	negationOverridden: {`$pattern precedes "$related", and the last match takes precedence`, moveLastHelp},
	negationInMatchedDir: {
		`$pattern cannot exclude a file from a directory that "$related" matches`,
		"make the earlier pattern match only files, as $replacement does",
	},
	negationOfDirOnly: {
		`$pattern excludes only the directory, and "$related" matches the files in it`,
		"write $replacement, after patterns that match only files",
	},
	negationUnused: {"$pattern matches none of the files that earlier patterns match", "correct or remove it"},

	tooManyEntries: {`"paths" exceeds ccfg's limit of 1,000 patterns, so it is not checked`, "use fewer patterns"},
	noMatchingFile: {noMatchMessage, "correct it, or remove it if the files were deleted"},
	bareExtension:  {noMatchMessage, "write $replacement to match files with that extension"},
	trailingSlash:  {noMatchMessage, `remove the trailing "/", which matches only directories`},
	relativeToSubdir: {
		noMatchMessage,
		"a pattern with a slash is relative to the directory that contains .claude; write $replacement to match $file",
	},
	relativeToRoot: {noMatchMessage, baseDirHelp + "it would match from the repository root, so move the rule there"},
	equalsBaseDir:  {noMatchMessage, baseDirHelp + `remove "paths" to cover that whole directory`},
	repeatsBaseDir: {noMatchMessage, baseDirHelp + "write $replacement"},
}
