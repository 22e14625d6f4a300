package secret

import (
	"path"
	"strings"
)

// isSecret reports whether value, under a name with the given role, is almost certainly a real secret.
func isSecret(value string, role credentialRole) bool {
	value, _, _ = strings.Cut(value, "; ") // the first of several cookies
	classes := collectCharClasses(value)
	switch {
	case len(value) < 8, classes&letter == 0,
		isExternalSecretReference(value), isPathURLEmailOrDigest(value), isPlaceholder(value),
		isPublicKeyOrWalletAddress(value):
		return false
	case classes&space != 0:
		return role == rolePassword && isPassphrase(value)
	case role == roleToken:
		return len(value) >= 16 && isRandom(value) ||
			len(value) >= 12 && classes&alnum == alnum && 3*countCharClassChanges(value) >= len(value)
	}
	return isPassword(value) || isPassphrase(value)
}

// isPossibleSecret is the lower threshold for redaction, which includes weak passwords and short tokens.
func isPossibleSecret(value string, role credentialRole, isAssigned bool) bool {
	classes := collectCharClasses(value)
	if len(value) < 4 || value == Redacted || value[0] == '-' ||
		isExternalSecretReference(value) || isPathURLEmailOrDigest(value) || isFillInPlaceholder(value) {
		return false
	}
	if role == rolePassword && isAssigned {
		return value != "true" && value != "false" &&
			(!strings.Contains(value, "*") || len(value) >= 12 && !strings.Contains(value, "**"))
	}
	if classes&(slash|space) != 0 || strings.ContainsAny(value, "([{*") {
		return isAssigned && isRandom(value) || classes&space == 0 && len(value) >= 16 && isRandom(value)
	}
	return len(value) >= 8 && classes&digit != 0 && (classes&letter != 0 || isAssigned || len(value) >= 12) ||
		isAssigned && len(value) >= 20 && classes&dash == 0
}

// isExternalSecretReference reports whether value refers to a secret that is stored elsewhere, in any tool's syntax.
func isExternalSecretReference(value string) bool {
	variable := strings.TrimRight(strings.TrimPrefix(value, "$"), ",;.)")
	switch {
	case containsAny(value, "${", "$(", "$<", "{{", "$env:", "process.env", "os.environ"):
		return true
	case value[0] == '$' && hasOnlyCharClasses(variable, alnum|dash) &&
		(hasOnlyCharClasses(variable, upper|digit|dash) || !isRandom(variable)):
		return true
	case value[0] == '%' && value[len(value)-1] == '%', value[0] == '{' && strings.Contains(value, "}"):
		return true
	case hasAnyPrefix(value, "env:", "file:", "keychain:", "keyring:", "vault:", "rds!", "encrypted:", "ENC["):
		return true
	}
	return strings.Contains(value, "_") && hasOnlyCharClasses(value, upper|digit|dash) &&
		5*countCharClassChanges(value) < len(value)
}

// isPathURLEmailOrDigest reports whether value is a path, a URL, an email address or a digest.
func isPathURLEmailOrDigest(value string) bool {
	if hasAnyPrefix(value, "./", "../", "~/", "arn:", "sha256:", "sha512-", "projects/", "/Users/") ||
		isDigest(value) || isEmailAddress(value) {
		return true
	}
	// Base64 may start with a slash too, but seldom with a whole word between two.
	if end := skipCharClass(value, 1, lower); value[0] == '/' && end > 3 && strings.HasPrefix(value[end:], "/") {
		return true
	}
	switch path.Ext(value) {
	case ".json", ".pem", ".key", ".txt", ".p8", ".p12", ".pfx", ".env", ".yaml", ".yml", ".toml", ".md", ".com":
		return true
	}
	return strings.Contains(value, "://") || strings.HasPrefix(value[1:], `:\`)
}

// isDigest reports whether a value is a password hash or a key fingerprint, by its prefix.
func isDigest(value string) bool {
	return hasAnyPrefix(value, "$2a$", "$2b$", "$2y$", "$argon2", "$1$", "$5$", "$6$", "$y$", "$apr1$",
		"$scrypt$", "$pbkdf2", "pbkdf2_", "SCRAM-SHA", "{SSHA}", "SHA256:", "sha256-", "sha384-", "sha256=")
}

func isEmailAddress(value string) bool {
	user, host, _ := strings.Cut(value, "@")
	suffix := strings.TrimPrefix(path.Ext(host), ".")
	return len(suffix) >= 2 && hasOnlyCharClasses(suffix, lower) &&
		hasOnlyCharClasses(host, lower|digit|dash|dot) && hasOnlyCharClasses(user, tokenBytes)
}

// isPath reports whether a value is a relative path or a file name.
func isPath(value string) bool {
	if name, line, found := strings.Cut(value, ":"); found && strings.Trim(line, "0123456789:-") == "" {
		value = name
	}
	extension := strings.TrimPrefix(path.Ext(value), ".")
	hasExtension := extension != "" && len(extension) <= 4 && hasOnlyCharClasses(extension, lower)
	return hasOnlyCharClasses(value, tokenBytes) &&
		(hasExtension || strings.Contains(value, "/") && !hasFrequentCharClassChanges(value))
}

// isPublicKeyOrWalletAddress reports whether value is a public key, such as those embedded in web pages, or a wallet
// address.
func isPublicKeyOrWalletAddress(value string) bool {
	return hasAnyPrefix(value, "pk_live_", "pk_test_", "pk.eyJ", "pk-lf-", "phc_", "sb_publishable_",
		"age1", "AAAAB3Nza", "AAAAC3Nza", "MIIBIjAN", "MFkwEwYH") ||
		len(value) == 42 && strings.HasPrefix(value, "0x") ||
		containsAny(value, "InJvbGUiOiJhbm9uI", "Jyb2xlIjoiYW5vbi", "icm9sZSI6ImFub24i") // base64 of "role":"anon"
}

// isServiceRoleJWT reports whether a signed JSON web token has "service_role" at any offset in its base64.
func isServiceRoleJWT(value string) bool {
	return strings.Count(value, ".") >= 2 &&
		containsAny(value, "c2VydmljZV9yb2xl", "NlcnZpY2Vfcm9sZ", "zZXJ2aWNlX3JvbG")
}

// isSigningKeyID reports whether value is a GnuPG key id or fingerprint.
func isSigningKeyID(keyName, value string) bool {
	return (len(value) == 16 || len(value) == 40) && strings.Trim(value, "0123456789ABCDEF") == "" &&
		containsAny(strings.ToLower(keyName), "gpg", "pgp", "signing")
}

// isFillInPlaceholder reports whether value asks the reader to insert a secret, as "<your-key>" does.
func isFillInPlaceholder(value string) bool {
	return value[0] == '<' && strings.Contains(value, ">") || strings.EqualFold(value, "password") ||
		containsAny(strings.ToLower(value),
			"your_", "your-", "_here", "-here", "xxxxx", "placeholder", "redacted", "...", "…")
}

// isPlaceholder reports whether value is invented, or copied from a provider's documentation.
func isPlaceholder(value string) bool {
	bracketed := strings.HasPrefix(value, "[") && strings.HasSuffix(value, "]") &&
		hasOnlyCharClasses(value[1:len(value)-1], alnum|dash)
	lowered := strings.ToLower(value)
	return isFillInPlaceholder(value) || hasRepeatedOrAscendingRun(lowered) || bracketed || containsAny(lowered,
		"example", "sample", "dummy", "fake", "your", "changeme", "change_me", "change-me", "replace", "insert",
		"xxxx", "****", "test-", "-test", "test1", "testtoken", "testkey", "notreal", "not-a-",
		"a1b2c3", "abc123", "deadbeef", "1a2b3c", "abcd1234", "xyz789", "def456") ||
		isDocumentedSampleCredential(lowered) || isEncodedPlaceholder(value) || isIncompleteJWT(value)
}

// hasRepeatedOrAscendingRun reports whether six consecutive bytes are equal or ascending, which is improbable in a
// random value.
func hasRepeatedOrAscendingRun(value string) bool {
	same, rising := 1, 1
	for i := 1; i < len(value) && same < 6 && rising < 6; i++ {
		switch value[i] - value[i-1] {
		case 0:
			same, rising = same+1, 1
		case 1:
			same, rising = 1, rising+1
		default:
			same, rising = 1, 1
		}
	}
	return same == 6 || rising == 6
}

// isRandom distinguishes generated text from words, names and versions.
func isRandom(value string) bool {
	if collectCharClasses(value)&digit != 0 {
		changes := countCharClassChanges(value)
		return changes >= 3 && 7*changes >= len(value)
	}
	return len(value) >= 16 && hasOnlyCharClasses(value, letter|slash) && !isNaturalLanguage(value)
}

// isNaturalLanguage reports whether value has the vowel frequency of words, and few changes of character class.
func isNaturalLanguage(value string) bool {
	vowels := 0
	for i := range len(value) {
		if strings.IndexByte("aeiouAEIOU", value[i]) >= 0 {
			vowels++
		}
	}
	changes := countCharClassChanges(value)
	if collectCharClasses(value)&digit != 0 {
		return 4*vowels >= len(value) && 8*changes < len(value)
	}
	return 4*vowels >= len(value) && (10*vowels >= 3*len(value) || 5*changes < len(value))
}

// countCharClassChanges counts transitions between lower, upper, digit and symbol within words, except upper to lower.
func countCharClassChanges(value string) (count int) {
	for i := 1; i < len(value); i++ {
		before, after := getCharClass(value[i-1]), getCharClass(value[i])
		if before != after && (before|after)&^(alnum|symbol) == 0 && (before != upper || after != lower) {
			count++
		}
	}
	return count
}

// matchSecretValue matches text[start:end] as the value of keyOrFlag. isAssigned is false if it may be a word of a
// sentence.
func matchSecretValue(keyOrFlag string, role credentialRole, text string, start, end int, isAssigned bool) []Match {
	start = skipAuthScheme(text[:end], skipCharClass(text[:end], start, space))
	end = start + len(strings.TrimSpace(text[start:end]))
	if value := text[start:end]; strings.HasPrefix(value, "${") && strings.HasSuffix(value, "}") {
		if variable, _,
			hasDefault := strings.Cut(value[2:], ":-"); hasDefault && hasOnlyCharClasses(variable, alnum|dash) {
			keyOrFlag, start, end = variable, start+len("${:-")+len(variable), end-1
		}
	}
	switch value := text[start:end]; {
	case isSecret(value, role):
		isPlainText := role == rolePassword && !isAssigned && !isPassword(value) // as in "PASS: lint-format-type-check"
		return []Match{{start, end, role.describe(), keyOrFlag, isPlainText || isSigningKeyID(keyOrFlag, value)}}
	case isPossibleSecret(value, role, isAssigned),
		strings.Contains(value, `\`) && isSecret(strings.ReplaceAll(value, `\`, ""), role):
		return []Match{{start, end, role.describe(), keyOrFlag, true}}
	}
	return nil
}
