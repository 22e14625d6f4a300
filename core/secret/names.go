package secret

import (
	"slices"
	"strings"
)

// credentialRole is the kind of secret that a name indicates.
type credentialRole int

const (
	roleNone credentialRole = iota
	roleToken
	// A password is chosen by a person, so it may be shorter and less random than a token.
	rolePassword
)

func (r credentialRole) describe() string { return [...]string{"", "a secret", "a password"}[r] }

// classifyCredentialName classifies a variable, key, header or flag: DB_PASSWORD, clientSecret, X-Api-Key, --token.
func classifyCredentialName(name string) credentialRole {
	if name == "PIN" || strings.HasSuffix(name, "_PIN") {
		return rolePassword
	}
	parts := appendNameWords(make([]string, 0, 8), name) // a constant capacity stays on the stack
	if n := len(parts) - 1; n > 0 && isSecretQualifierSuffix(parts[n]) {
		parts = parts[:n]
	}
	if len(parts) == 0 || isBooleanFlagPrefix(parts[0]) || isSecretMetadataSuffix(parts[len(parts)-1]) ||
		slices.ContainsFunc(parts, isPublicKeyQualifier) {
		return roleNone
	}
	for i, part := range slices.Backward(parts) {
		previous, last := "", i == len(parts)-1
		if i > 0 {
			previous = parts[i-1]
		}
		switch {
		// Auth0
		case part == "token" && isPaginationOrCSRFPrefix(previous),
			part == "auth" && last && strings.HasSuffix(name, "0"):
			return roleNone
			// PASSWORD_RESET_COMMIT, unlike PASSWORD_COMMIT
		case i < len(parts)-2 && namesObjectWithGeneratedID(parts[len(parts)-1]):
			return roleNone
		case hasAnySuffix(part, "password", "passwd", "passphrase", "mnemonic", "passcode", "passwort", "kennwort"),
			part == "phrase" && hasAnySuffix(previous, "pass", "seed", "recovery"),
			last && isPasswordAbbreviation(part):
			return rolePassword
		case hasAnySuffix(part, "token", "secret", "apikey", "accesskey", "secretkey", "privatekey", "authkey",
			"appkey"),
			part == "key" &&
				(last && !isNonSecretKeyQualifier(previous) || hasAnySuffix(previous, "api", "access", "private")),
			last && (isCredentialWord(part) || previous == "api" && part == "keys" ||
				previous == "service" && part == "role" || previous == "honeycomb" && part == "team"):
			return roleToken
		}
	}
	return roleNone
}

// classifyCredentialNameInProse is classifyCredentialName for a word in a sentence, which previousWord may qualify, as
// in
// "cache key".
func classifyCredentialNameInProse(previousWord, word string) credentialRole {
	previousWord = strings.ToLower(previousWord)
	if isPublicKeyQualifier(previousWord) || isPaginationOrCSRFPrefix(previousWord) ||
		isNonSecretKeyQualifier(previousWord) && strings.EqualFold(word, "key") {
		return roleNone
	}
	return classifyCredentialName(word)
}

// isSecretMetadataSuffix reports whether a name that ends in word holds metadata about a secret, as TOKEN_FILE does.
func isSecretMetadataSuffix(word string) bool {
	switch word {
	case "id", "ids", "name", "file", "path", "dir", "url", "uri", "endpoint", "host", "env", "var", "variable", "ref",
		"arn", "mode", "type", "method", "prefix", "format", "algorithm", "version", "helper", "command", "cmd",
		"stdin", "ttl", "ms", "limit", "length", "count", "budget", "expiry", "scope", "scopes", "audience", "issuer",
		"hash", "digest", "fingerprint", "address", "contract", "mint", "at", "time", "date", "policy", "hasher",
		"encoding", "store", "backend", "provider", "region", "project", "client", "tenant", "user", "username",
		"model":
		return true
	}
	return false
}

// namesObjectWithGeneratedID reports whether a word names something that has a generated id.
func namesObjectWithGeneratedID(word string) bool {
	return word == "migration" || word == "revision" || word == "commit" || word == "template"
}

// isCredentialHelper reports whether a name, such as apiKeyHelper, holds a command that prints a secret.
func isCredentialHelper(name string) bool {
	subject, isHelper := strings.CutSuffix(name, "Helper")
	return isHelper && classifyCredentialName(subject) != roleNone
}

// isSecretQualifierSuffix reports whether word, at the end of a name, only qualifies the secret, as in API_KEY_PROD.
func isSecretQualifierSuffix(word string) bool {
	switch word {
	case "prod", "production", "live", "staging", "dev", "value", "header":
		return true
	}
	return false
}

// isBooleanFlagPrefix reports whether a flag that starts with word takes no value, as --no-auth does.
func isBooleanFlagPrefix(word string) bool {
	switch word {
	case "no", "use", "enable", "disable", "skip", "require", "allow":
		return true
	}
	return false
}

func isPasswordAbbreviation(word string) bool {
	switch word {
	case "pass", "pwd", "pw", "dbpass", "pgpass", "sshpass", "storepass", "keypass", "requirepass", "passe", "senha":
		return true
	}
	return false
}

// isPaginationOrCSRFPrefix reports whether word before "token" makes it a cursor or a nonce, which grants no access.
func isPaginationOrCSRFPrefix(word string) bool {
	return word == "page" || word == "next" || word == "continuation" || word == "csrf" || word == "xsrf"
}

func isPublicKeyQualifier(word string) bool {
	return word == "public" || word == "publishable" || word == "anon" || word == "pub"
}

// isNonSecretKeyQualifier reports whether word before "key" makes it an identifier, and not a credential.
func isNonSecretKeyQualifier(word string) bool {
	switch word {
	case "project", "space", "issue", "file", "cache", "sort", "partition", "primary", "foreign", "object",
		"idempotency", "site", "host", "gpg", "team", "org", "organization", "row", "shard", "dedup", "lookup", "kms",
		"context", "experiment", "flag", "translation":
		return true
	}
	return false
}

func isCredentialWord(word string) bool {
	switch word {
	case "auth", "authorization", "bearer", "cookie", "credential", "credentials", "creds", "jwt", "pat", "sig",
		"sessionid", "jsessionid", "phpsessid", "psk", "salt", "pepper":
		return true
	}
	return false
}

// splitNameIntoWords splits name into lower-case words, at non-letters and at camelCase boundaries.
func splitNameIntoWords(name string) []string { return appendNameWords(nil, name) }

func appendNameWords(parts []string, name string) []string {
	for i := 0; ; {
		start := skipCharClass(name, i, ^letter)
		if start == len(name) {
			return parts
		}
		capitals := skipCharClass(name, start, upper)
		if i = skipCharClass(name, capitals, lower); i > capitals && capitals-start > 1 {
			i = capitals - 1
		}
		parts = append(parts, strings.ToLower(name[start:i]))
	}
}
