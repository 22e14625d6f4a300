package permissions

import (
	"slices"
	"strings"

	"ccfg/core/syntax/shell"
)

// parsedCommand is a command, parsed according to the programs table.
type parsedCommand struct {
	program
	name string
	// options have no "=value". arguments are the words that are neither an option nor its value.
	options   []string
	arguments []shell.Word
	// inputFiles are the values of options that name a file to read.
	inputFiles []shell.Word
	// words are all words after the name.
	words []shell.Word
}

// parseCommandWords parses words. An unknown name gets the zero program, which is not read-only and has no files.
func parseCommandWords(words []shell.Word) parsedCommand {
	if len(words) == 0 {
		return parsedCommand{}
	}
	leading := joinUnquotedWords(words[:min(3, len(words))]) + " "
	for _, known := range programs {
		for name := range strings.SplitSeq(known.names, ",") {
			if strings.HasPrefix(leading, name) && leading[len(name)] == ' ' && !strings.Contains(words[0].Value, " ") {
				return known.parseArguments(name, words[min(strings.Count(name, " ")+1, len(words)):])
			}
		}
	}
	return parsedCommand{name: words[0].Value, words: words[1:]}
}

func (p program) parseArguments(name string, words []shell.Word) parsedCommand {
	in := parsedCommand{program: p, name: name, words: words}
	var targets []shell.Word
	for i := 0; i < len(words); i++ {
		word := words[i].Value
		if word == "--" {
			in.arguments = append(in.arguments, words[i+1:]...)
			break
		}
		if len(word) < 2 || word[0] != '-' {
			in.arguments = append(in.arguments, words[i])
			continue
		}
		options, text, attached := p.splitOptionWord(word)
		in.options = append(in.options, options...)
		option, value := options[len(options)-1], shell.Word{Value: text, Literal: words[i].Literal}
		if !attached && p.takesValue(option) && i+1 < len(words) {
			i++
			value = words[i]
		}
		switch {
		case value.Value == "":
		case containsWord(p.fileOptions, option), // after grep's pattern, any word may be a file
			containsWord("grep egrep fgrep rg", name) && !attached && len(in.arguments) > 0:
			in.inputFiles = append(in.inputFiles, value)
		case p.valueOptions == targetOptions && containsWord(targetOptions, option):
			targets = append(targets, value)
		}
	}
	in.arguments = append(in.arguments, targets...)
	return in
}

func (p program) takesValue(option string) bool {
	return containsWord(p.valueOptions, option) || containsWord(p.fileOptions, option)
}

// splitOptionWord splits a word such as --file=x, -fx or -nf. Only the last option can have a value.
func (p program) splitOptionWord(word string) (options []string, value string, attached bool) {
	last := len(word) - 1
	switch {
	case word[1] == '-' || last == 1:
	case p.takesValue(word[:2]):
		return []string{word[:2]}, word[2:], true
	case p.operands == scriptThenFiles && p.takesValue("-"+word[last:]):
		return []string{word[:last], "-" + word[last:]}, "", false
	}
	option, value, attached := strings.Cut(word, "=")
	return []string{option}, value, attached
}

// hasAnyOption reports whether the command has one of the space-separated options.
func (in parsedCommand) hasAnyOption(spaceSeparatedOptions string) bool {
	return slices.ContainsFunc(in.options, func(option string) bool {
		return containsWord(spaceSeparatedOptions, option)
	})
}

func (in parsedCommand) isInPlaceEdit() bool {
	return in.name == "sed" && slices.ContainsFunc(in.options, func(o string) bool {
		return strings.HasPrefix(strings.TrimLeft(o[1:], "nEr"), "i") || o == "--in-place"
	})
}

// classifyFileOperands returns the operands that Claude Code treats as read files and as written files.
func (in parsedCommand) classifyFileOperands() (read, written []shell.Word) {
	operandWords := in.arguments
	if in.name == "tr" && !in.hasAnyOption("-d -s") { // the first two operands are character sets
		operandWords = operandWords[min(1, len(operandWords)):]
	}
	switch in.operands {
	case readFiles:
		return operandWords, nil
	case scriptThenFiles:
		if !in.hasAnyOption("-e --regexp --expression -f --file --from-file") {
			operandWords = operandWords[min(1, len(operandWords)):]
		}
		if in.name == "sed" && (in.isInPlaceEdit() || !in.isSedPrintScript()) {
			return operandWords, operandWords
		}
		return operandWords, nil
	case searchDirs:
		return in.listFindCommandPaths(), nil
	case writtenFiles:
		return nil, operandWords
	case copiedFiles:
		last := max(len(operandWords)-1, 0)
		return operandWords[:last], operandWords[last:]
	case movedFiles:
		return operandWords[:max(len(operandWords)-1, 0)], operandWords
	}
	return nil, nil
}

// listFindCommandPaths returns the starting directories of find, and the values of its -path tests.
func (in parsedCommand) listFindCommandPaths() []shell.Word {
	var paths []shell.Word
	inExpression := false
	for i, word := range in.words {
		inExpression = inExpression || strings.HasPrefix(word.Value, "-")
		if !inExpression || i > 0 && in.words[i-1].Value == "-path" {
			paths = append(paths, word)
		}
	}
	return paths
}

// isReadOnly reports whether Claude Code treats the command as read-only, without regard to its files.
func (in parsedCommand) isReadOnly(hasReadRestriction bool) (readOnly bool, uncertainty string) {
	if in.name == "xargs" && len(in.words) > 0 {
		target := in.words[0].Value
		return containsWord(xargsTargets, target) || !hasReadRestriction && containsWord(xargsReaders, target), ""
	}
	if slices.Contains(readOnlyLines, strings.TrimSpace(in.name+" "+joinUnquotedWords(in.words))) {
		return true, ""
	}
	isGit := strings.HasPrefix(in.name, "git ")
	hasGlob := slices.ContainsFunc(in.words, func(w shell.Word) bool {
		return w.HasPart(shell.Glob) || isGit && resemblesBraceExpansion(w.Value)
	})
	switch {
	case !in.readOnly, in.hasAnyOption(in.unsafeOptions), in.isInPlaceEdit(), in.hasWritingOperand(),
		in.hasAttachedOptionValue(), hasGlob && (in.unsafeOptions != "" || isGit):
		return false, ""
	case in.name == "sed":
		return in.isSedPrintScript() || in.isSedSubstitution() && len(in.arguments) == 1, ""
	}
	for _, option := range in.options {
		if !in.isSafeOption(option) {
			return true, "whether Claude Code treats " + in.name + " " + option + " as read-only"
		}
	}
	return true, ""
}

func (in parsedCommand) hasWritingOperand() bool {
	isWritten := func(w shell.Word) bool { return in.listOptions != "+" || !strings.HasPrefix(w.Value, "+") }
	return in.listOptions != "" && !in.hasAnyOption(in.listOptions) && slices.ContainsFunc(in.arguments, isWritten)
}

// hasAttachedOptionValue detects a short option that takes a value inside a longer word, as in -k2 or -ne.
// Counts such as -A2 are exempt.
func (in parsedCommand) hasAttachedOptionValue() bool {
	return in.safeOptions != "*" && slices.ContainsFunc(in.words, func(w shell.Word) bool {
		word := w.Value
		return len(word) > 2 && word[0] == '-' && word[1] != '-' &&
			!containsWord("-A -B -C -m", strings.TrimRight(word, "0123456789")) &&
			strings.ContainsFunc(word[1:], func(letter rune) bool { return in.takesValue("-" + string(letter)) })
	})
}

// isSafeOption reports whether option is in safeOptions, is a count such as -5, or combines safe letters.
func (in parsedCommand) isSafeOption(option string) bool {
	if in.safeOptions == "*" || containsWord(in.safeOptions, option) {
		return true
	}
	return !strings.ContainsFunc(option[1:], func(letter rune) bool {
		return (letter < '0' || letter > '9') && !containsWord(in.safeOptions, "-"+string(letter))
	})
}

// isSedPrintScript reports whether the command is sed -n with a script such as 1,5p.
func (in parsedCommand) isSedPrintScript() bool {
	return in.hasAnyOption("-n -nE -En") && len(in.arguments) > 0 &&
		strings.HasSuffix(in.arguments[0].Value, "p") && strings.Trim(in.arguments[0].Value, "0123456789,;p") == ""
}

// isSedSubstitution reports whether the command is sed with a single s/a/b/ that has no w flag.
func (in parsedCommand) isSedSubstitution() bool {
	isOtherOption := func(option string) bool { return !containsWord("-i -E -r", option) }
	if in.name != "sed" || len(in.arguments) == 0 || slices.ContainsFunc(in.options, isOtherOption) {
		return false
	}
	fields := strings.Split(in.arguments[0].Value, "/")
	return len(fields) == 4 && fields[0] == "s" && strings.Trim(fields[3], "gpiImM123456789") == ""
}

// resemblesBraceExpansion reports whether Claude Code treats word as a brace expansion, even if quoted: '@{u}..HEAD'.
func resemblesBraceExpansion(word string) bool {
	return strings.Contains(word, "{") && (strings.Contains(word, "..") || strings.Contains(word, ","))
}
