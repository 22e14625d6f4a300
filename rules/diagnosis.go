package rules

import "ccfg/core/source"

// diagnosis records why one entry of a "paths" value does not select the intended files.
// check_messages.go converts it to a finding.
type diagnosis struct {
	category category
	reason   reason
	at       source.Span
	// pattern is the offending text. related is a second pattern or a directory, and file is an affected file.
	pattern, related, file string
	// replacement is the pattern to write instead, if one is known.
	replacement string
	// fixable is the entry that a fix can rewrite, or nil.
	fixable *patternEntry
	// disablesRule is set if the rule never loads as a result.
	disablesRule bool
	// isLikelyHarmless is set if the entry is probably intended for files that do not exist yet.
	isLikelyHarmless bool
}

// category groups the reasons that one check reports.
type category int

const (
	unmatchable category = iota
	misread
	misreadBrackets
	partialGlobstar
	ineffectiveNegation
	unmatched
	unanchored
)

type reason int

const (
	noReason reason = iota

	// unmatchable
	onlyNegations
	exceedsBraceBudget
	escapedComma
	absolutePath
	regexpSyntax
	extglobSyntax
	extglobNegation
	pipeAlternatives
	leadingDotSlash
	spaceAfterNegation
	leadingHash
	leadingTilde
	leadingVariable
	backslashSeparator
	parentSegment
	innerDotSegment
	outerDotSegment
	doubleSlash
	unclosedBrace
	braceRange
	posixClass
	unclosedClass
	bracketInClass
	emptyClass

	// misread
	flowListAsText
	commentInPattern
	quotesInPattern
	dashInPattern
	missingComma

	// misreadBrackets, partialGlobstar and unanchored
	negatedClass
	unescapedBrackets
	globstarInName
	matchesAtAnyDepth

	// ineffectiveNegation
	negationAsTag
	negationFirst
	negationOverridden
	negationInMatchedDir
	negationOfDirOnly
	negationUnused

	// unmatched
	tooManyEntries
	noMatchingFile
	bareExtension
	trailingSlash
	relativeToSubdir
	relativeToRoot
	equalsBaseDir
	repeatsBaseDir
)
