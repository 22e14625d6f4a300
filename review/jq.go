package review

import (
	"strings"

	"ccfg/core/syntax/shell"
)

// parseJQArguments returns the filter and input files of a jq command, if no flag changes how it reads input.
func parseJQArguments(command *shell.Command) (filter shell.Word, inputs []shell.Word, ok bool) {
	if command.Name() != "jq" {
		return filter, nil, false
	}
	var rest []shell.Word
	for i := 1; i < len(command.Words); i++ {
		switch word := command.Words[i]; word.Value {
		case "--arg", "--argjson", "--slurpfile", "--rawfile":
			i += 2
		case "--indent":
			i++
		case "--raw-output", "--compact-output", "--exit-status", "--join-output", "--sort-keys", "--tab":
		default:
			if flags, isFlag := strings.CutPrefix(word.Value, "-"); !isFlag {
				rest = append(rest, word)
			} else if strings.Trim(flags, "rcejSMa") != "" {
				return filter, nil, false
			}
		}
	}
	if len(rest) == 0 {
		return filter, nil, false
	}
	return rest[0], resolveInputFiles(command, rest[1:]), true
}

// jqField is `.name` in a filter.
type jqField struct {
	name   string
	offset int
	// isIndexed is true if the filter reads a subfield.
	isIndexed bool
}

// indexesResultString reports whether the filter treats the string .result as an object.
func (f jqField) indexesResultString() bool { return f.name == "result" && f.isIndexed }

// findJQRootFields returns the fields that filter reads directly from its input: not after a pipe or in an argument.
func findJQRootFields(filter string) (fields []jqField) {
	type level struct{ isInputChanged, inString bool }
	levels := []level{{}}
	for i := 0; i < len(filter); i++ {
		top := &levels[len(levels)-1]
		followsOperand := i > 0 && (isIdentifierByte(filter[i-1]) || strings.ContainsAny(filter[i-1:i], `])?."`))
		switch c := filter[i]; {
		case top.inString && c == '\\':
			if i++; strings.HasPrefix(filter[i:], "(") {
				levels = append(levels, level{isInputChanged: top.isInputChanged})
			}
		case c == '"':
			top.inString = !top.inString
		case top.inString:
		case c == '(' || c == '[' || c == '{':
			levels = append(levels, level{isInputChanged: top.isInputChanged || followsOperand && c == '('})
		case (c == ')' || c == ']' || c == '}') && len(levels) > 1:
			levels = levels[:len(levels)-1]
		case c == '|':
			top.isInputChanged = true
		case c == '.' && !followsOperand && !top.isInputChanged:
			fields = append(fields, parseJQFieldAt(filter, i))
		}
	}
	return fields
}

func parseJQFieldAt(filter string, dotOffset int) jqField {
	end := dotOffset + 1
	for end < len(filter) && isIdentifierByte(filter[end]) {
		end++
	}
	return jqField{
		filter[dotOffset+1 : end], dotOffset,
		end+1 < len(filter) && filter[end] == '.' && isIdentifierByte(filter[end+1]),
	}
}
