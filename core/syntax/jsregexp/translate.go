package jsregexp

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

const digits = "0123456789"

// translator rejects the .NET syntax that regexp2 accepts even in ECMAScript mode,
// and rewrites what the two interpret differently. regexp2 validates everything else.
type translator struct {
	rest    string
	out     strings.Builder
	unicode bool
	// repeatable means that a quantifier may follow. openGroups has its value for when each open group closes.
	repeatable bool
	openGroups []bool
}

func translateToRegexp2Syntax(pattern string, unicode bool) (string, error) {
	t := &translator{rest: pattern, unicode: unicode}
	for t.rest != "" {
		if err := t.translateTerm(); err != nil {
			return "", err
		}
	}
	return t.out.String(), nil
}

// replaceNextBytes consumes byteCount bytes and writes replacement instead.
func (t *translator) replaceNextBytes(byteCount int, replacement string) {
	t.out.WriteString(replacement)
	t.rest = t.rest[byteCount:]
}

func (t *translator) copyNextBytes(byteCount int) { t.replaceNextBytes(byteCount, t.rest[:byteCount]) }

func (t *translator) translateTerm() error {
	if n := measureQuantifier(t.rest); n > 0 {
		if !t.repeatable {
			return fmt.Errorf("%q has nothing to repeat", t.rest[:n])
		}
		t.copyNextBytes(n)
		t.repeatable = false
		return nil
	}
	c := t.rest[0]
	t.repeatable = !strings.ContainsRune("^$|(", rune(c)) &&
		!strings.HasPrefix(t.rest, `\b`) && !strings.HasPrefix(t.rest, `\B`)
	switch {
	case c == '\\':
		return t.translateEscape(false)
	case c == '[':
		return t.translateCharacterClass()
	case c == '(':
		return t.translateGroupStart()
	case c == ')' && len(t.openGroups) > 0:
		t.repeatable, t.openGroups = t.openGroups[len(t.openGroups)-1], t.openGroups[:len(t.openGroups)-1]
	case t.unicode && (c == '{' || c == '}' || c == ']'):
		return fmt.Errorf("%q needs a backslash", t.rest[:1])
	}
	t.copyNextBytes(1)
	return nil
}

// measureQuantifier returns the length of the leading *, +, ? or {n,m}, including a lazy ?, or 0.
func measureQuantifier(text string) int {
	rest := text[1:]
	switch text[0] {
	case '*', '+', '?':
	case '{':
		afterMin := strings.TrimLeft(rest, digits)
		afterMax := strings.TrimLeft(strings.TrimPrefix(afterMin, ","), digits)
		if afterMin == rest || !strings.HasPrefix(afterMax, "}") {
			return 0
		}
		rest = afterMax[1:]
	default:
		return 0
	}
	return len(text) - len(strings.TrimPrefix(rest, "?"))
}

func (t *translator) translateGroupStart() error {
	kind, special := strings.CutPrefix(t.rest, "(?")
	afterFlags := strings.TrimLeft(kind, "ims-")
	repeatable := true
	switch {
	case !special:
		t.copyNextBytes(len("("))
	case strings.HasPrefix(kind, "="), strings.HasPrefix(kind, "!"):
		t.copyNextBytes(len("(?="))
		repeatable = !t.unicode
	case strings.HasPrefix(kind, "<="), strings.HasPrefix(kind, "<!"):
		t.copyNextBytes(len("(?<="))
		repeatable = false
	case measureGroupName(kind) > 0:
		t.copyNextBytes(len("(?") + measureGroupName(kind))
	case strings.HasPrefix(afterFlags, ":") && !strings.HasPrefix(kind, "-:"):
		t.copyNextBytes(len(t.rest) - len(afterFlags) + len(":"))
	default:
		_, size := utf8.DecodeRuneInString(kind)
		return fmt.Errorf("JavaScript has no group that starts with %q", "(?"+kind[:size])
	}
	t.openGroups = append(t.openGroups, repeatable)
	return nil
}

// measureGroupName returns the length of the leading <name>, or 0.
func measureGroupName(text string) int {
	name, opened := strings.CutPrefix(text, "<")
	after := strings.TrimLeftFunc(name, func(r rune) bool {
		return r == '_' || r == '$' || unicode.IsLetter(r) || unicode.IsDigit(r)
	})
	if !opened || after == name || !strings.HasPrefix(after, ">") || strings.ContainsAny(name[:1], digits) {
		return 0
	}
	return len(text) - len(after) + len(">")
}

func (t *translator) translateCharacterClass() error {
	t.copyNextBytes(len("["))
	for t.rest != "" {
		switch t.rest[0] {
		case ']':
			t.copyNextBytes(1)
			return nil
		case '[':
			t.replaceNextBytes(1, `\[`) // .NET would start a POSIX class or a subtraction
		case '\\':
			if err := t.translateEscape(true); err != nil {
				return err
			}
		default:
			t.copyNextBytes(1)
		}
	}
	return errors.New(`"[" is never closed`)
}

func (t *translator) translateEscape(inClass bool) error {
	c, size := utf8.DecodeRuneInString(t.rest[1:])
	if size == 0 {
		return errors.New("it ends in a backslash")
	}
	after := t.rest[1+size:]
	switch {
	case strings.ContainsRune(`^$\.*+?()[]{}|/bdDsSwWfnrtv`+digits, c), c == 'B' && !inClass, c == '-' && inClass,
		c == 'x' && startsWithHexDigits(after, 2), c == 'u' && startsWithHexDigits(after, 4),
		c == 'c' && after != "" && after[0] < utf8.RuneSelf && unicode.IsLetter(rune(after[0])),
		c == 'k' && !inClass && measureGroupName(after) > 0:
		t.copyNextBytes(2)
	case t.unicode && strings.ContainsRune("pPu", c) && strings.HasPrefix(after, "{") && strings.Contains(after, "}"):
		t.copyNextBytes(strings.IndexByte(t.rest, '}') + 1)
	case t.unicode:
		return fmt.Errorf(`"\%c" is not a valid escape`, c)
	case c == 'c':
		t.replaceNextBytes(2, `\\c`)
	case c >= utf8.RuneSelf || unicode.IsLetter(c) || strings.ContainsRune("_<'", c):
		t.replaceNextBytes(1+size, string(c)) // in JavaScript \A, \z and \p are plain letters
	default:
		t.copyNextBytes(2)
	}
	return nil
}

func startsWithHexDigits(text string, digitCount int) bool {
	return len(text) >= digitCount && strings.Trim(text[:digitCount], digits+"abcdefABCDEF") == ""
}
