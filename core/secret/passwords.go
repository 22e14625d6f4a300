package secret

import (
	"math/bits"
	"slices"
	"strings"
	"time"
)

// isPassword reports whether value, which has no spaces, is almost certainly a real password.
func isPassword(value string) bool {
	classes := collectCharClasses(value)
	hasManyClasses := classes&digit != 0 && bits.OnesCount8(uint8(classes&(letter|symbol))) >= 2 ||
		classes&letter == letter && strings.ContainsAny(value, "!#$%&@^") && countCharClassChanges(value) >= 4
	isMixed := len(value) >= 12 && 4*countCharClassChanges(value) >= len(value) && !isNaturalLanguage(value)
	return (hasManyClasses || isMixed || isRandom(value) || isWordWithNumber(value) ||
		isHyphenatedTitleCasePhrase(value)) &&
		!isTechnicalTerm(value) && !isCommonPassword(value)
}

// isWordWithNumber reports whether a value is like "marmot2931" or "copper-lantern-42".
func isWordWithNumber(value string) bool {
	end := skipCharClass(value, 0, letter|dash|dot)
	numberEnd := skipCharClass(value, end, digit)
	return end >= 4 && numberEnd-end >= 2 && hasOnlyCharClasses(value[numberEnd:], letter|dash|dot)
}

// isHyphenatedTitleCasePhrase reports whether value is three or more capitalized words, joined by hyphens, and not a
// description.
func isHyphenatedTitleCasePhrase(value string) bool {
	return strings.Count(value, "-") >= 2 && !slices.ContainsFunc(strings.Split(value, "-"), func(word string) bool {
		lowered := strings.ToLower(word)
		return len(word) < 3 || getCharClass(word[0]) != upper || !hasOnlyCharClasses(word[1:], lower) ||
			isPasswordDescriptionWord(lowered) || isCommonProseWord(lowered)
	})
}

// isStrongPassword reports whether a word has letters, digits and a symbol that identifiers and versions lack.
// Such a word is a password even without an adjacent label.
func isStrongPassword(word string) bool {
	if len(word) < 8 || len(word) > 64 || collectCharClasses(word)&(digit|symbol) != digit|symbol {
		return false
	}
	name, suffix, _ := strings.Cut(word, "@")
	isVersioned := suffix != "" && hasOnlyCharClasses(name, alnum|dash|dot) &&
		hasOnlyCharClasses(suffix, lower|digit|dash|dot) &&
		(collectCharClasses(name)&upper == 0 || len(suffix) < 3)
	hasSymbol := strings.ContainsAny(word[1:], "!#$@") ||
		strings.ContainsAny(word[1:], "%&*^?") && collectCharClasses(word)&letter == letter
	return hasSymbol && strings.Count(word, ".") < 2 && !strings.ContainsAny(word, `/\()[]{}<>=,;:`) &&
		!strings.Contains(word, "**") && !isVersioned && !isIssueOrSectionReference(word) && word[0] != '%' &&
		word[0] != '$' &&
		isSecret(word, rolePassword) && isLiteralRatherThanCode(word)
}

// isIssueOrSectionReference reports whether a word refers to an issue or a section, as web#1234 and README.md#step-2
// do.
func isIssueOrSectionReference(word string) bool {
	name, suffix, _ := strings.Cut(word, "#")
	return suffix != "" &&
		(hasOnlyCharClasses(name, lower|dash) || hasOnlyCharClasses(name, upper) || strings.Contains(name, ".")) &&
		hasOnlyCharClasses(suffix, lower|digit|dash)
}

// isTechnicalTerm reports whether a value is a date, or names an algorithm, a standard or a product, such as Argon2id.
func isTechnicalTerm(value string) bool {
	if len(value) >= len(time.DateOnly) && value[4] == '-' {
		if _, err := time.Parse(time.DateOnly, value[:len(time.DateOnly)]); err == nil {
			return true
		}
	}
	return !hasFrequentCharClassChanges(value) && hasOnlyCharClasses(value, tokenBytes) &&
		containsAny(strings.ToLower(value), "argon2", "pbkdf2",
			"sha1", "sha2", "sha5", "sha-", "md5", "aes-", "aes1", "aes2", "base64", "base32", "oauth", "auth0",
			"1password", "25519", "rsa-", "rsa2", "rsa4", "rfc", "utf", "x509", "fido2", "pkcs", "chacha20", "bcrypt",
			"cve-",
			"cwe-", "-bit", "-char", "-byte", "-digit", "800-63", "hs256", "rs256", "es256", "ntlm")
}

// isPassphrase distinguishes a password of several words from a label, an instruction or a command that fetches one.
func isPassphrase(value string) bool {
	parts := splitNameIntoWords(value)
	if isCommonPassword(value) || strings.ContainsAny(value, "/,:(\n") || strings.Contains(value, " -") ||
		slices.ContainsFunc(parts, isCommonProseWord) {
		return false
	}
	if classes := collectCharClasses(value); classes&digit != 0 && classes&space != 0 {
		return true
	}
	// Without a digit, require four words unrelated to software. Mail providers' app passwords also match.
	return len(parts) >= 4 && hasOnlyCharClasses(value, alnum|space|dash|dot) &&
		collectCharClasses(value)&(space|dash|dot) != 0 &&
		!slices.ContainsFunc(parts, func(word string) bool { return len(word) < 3 || isPasswordDescriptionWord(word) })
}

func isCommonProseWord(word string) bool {
	switch word {
	case "the", "in", "of", "to", "for", "from", "or", "and", "is", "not", "see", "ask", "set", "use", "must", "enter",
		"same", "min", "max", "least", "chars", "characters", "digits", "show", "get", "read", "echo", "cat", "vault",
		"todo":
		return true
	}
	return false
}

// isPasswordDescriptionWord reports whether word is typical of the name or description of a password, and rare in a
// generated one.
func isPasswordDescriptionWord(word string) bool {
	switch word {
	case "app", "admin", "user", "root", "account", "login", "database", "server", "service", "team", "key", "token",
		"pass", "phrase", "word", "words", "dev", "development", "test", "testing", "staging", "prod", "production",
		"demo", "default", "shared", "value", "string", "env", "environment", "strong", "secure", "long", "random",
		"very", "super", "some", "any", "only", "here", "this", "that", "with", "when", "was", "are", "will", "leave",
		"blank", "empty", "none", "optional", "required", "change", "please", "provided", "stored", "generated", "one",
		"two":
		return true
	}
	return isSecretQualifierSuffix(word) || isSecretMetadataSuffix(word) || isCredentialWord(word)
}
