package secret

import "strings"

// maxNameDepth limits how many names inside one value are tested, which keeps the scan linear.
const maxNameDepth = 8

// maxValueLength bounds a search for the end of a value, which keeps the scan linear.
const maxValueLength = 256

// findSecretsByKeyName finds values that follow a name such as API_KEY. It recognizes only the separators that JSON,
// YAML, shells, headers and URLs put between a name and a value, so it also works on invalid files and on fragments.
func findSecretsByKeyName(text string) (matches []Match) {
	const nameBytes = alnum | dash | dot
	var line commandScanner
	depth, valueEnd := 0, 0
	for i := 0; i < len(text); {
		last, start := i, skipCharClass(text, i, ^nameBytes)
		i = skipCharClass(text, start, nameBytes)
		matches = append(matches, line.matchPasswordAt(text, last, start, i)...)
		name := text[start:i]
		if name == "echo" || name == "printf" {
			matches = append(matches, matchPipedSecret(text, i)...)
		} else if start > 0 && text[start-1] == '<' {
			matches = append(matches, matchSecretInXMLElement(text, name, i)...)
		}
		value, isBareAssignment := findValueStart(text, name, i)
		if value < 0 {
			continue
		}
		role, terminator := classifyCredentialName(name), inferValueTerminator(text[:start])
		switch {
		case role == roleToken && start == last+1 && text[last] == ' ' && hasOnlyCharClasses(name, letter):
			role = classifyCredentialNameInProse(text[skipCharClassBackward(text, last, letter):last], name)
		case name == "-Dsonar.login", terminator == '&' && (name == "code" || name == "appid") &&
			skipCharClass(text, value, alnum|dash|slash)-value >= 32:
			role = roleToken // a service key; a country or coupon code is shorter
		case isBareAssignment && hasAnySuffix(name, "session", "SESSION", "-Signature") &&
			skipCharClass(text, value, alnum|slash)-value >= 24:
			role = roleToken // a cookie or a signed URL; the id of a session is a UUID
		}
		hasOwnSyntax := isLoginFlag(name) || isCredentialHelper(name)
		if role == roleNone && !hasOwnSyntax {
			continue
		}
		if depth++; start >= valueEnd {
			depth = 0
		} else if depth > maxNameDepth {
			continue
		}
		from, to, quoted := findValueRange(text, value, terminator)
		valueEnd = max(valueEnd, to)
		if hasOwnSyntax {
			matches = append(matches, matchSecretValueOfKey(name, text, from, to)...)
			continue
		}
		if role == roleToken && !quoted {
			to = from + len(strings.TrimRight(text[from:to], ").,;:*"))
		}
		// "Tests pass: `make check`" is a sentence, and "pass": "..." a member.
		sentence := strings.EqualFold(name, "pass") && getQuoteAt(text, i) == ""
		matches = append(matches,
			matchSecretValue(name, role, text, from, to, isBareAssignment || quoted && !sentence)...)
	}
	return matches
}

// matchSecretInXMLElement matches the value in <name>value</name>.
func matchSecretInXMLElement(text, name string, nameEnd int) []Match {
	content, _, isClosed := strings.Cut(text[nameEnd:min(len(text), nameEnd+maxValueLength)], "</")
	if !isClosed || !strings.HasPrefix(content, ">") || strings.ContainsAny(content, "<\n") {
		return nil
	}
	return matchSecretValueOfKey(name, text, nameEnd+len(">"), nameEnd+len(content))
}
