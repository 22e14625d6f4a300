package secret

import (
	"encoding/base64"
	"slices"
	"strings"
)

// isDocumentedSampleCredential reports whether a lower-case value contains a credential that its provider documents.
func isDocumentedSampleCredential(lowered string) bool {
	return containsAny(lowered,
		// RFC 4122, 6749, 6750 and 7617, and jwt.io.
		"550e8400-e29b", "123e4567-e89b", "f47ac10b-58cc", "6ba7b810-9dad", "2yotnfzfejr1zcsic", "tgzv3jokf0xg5qx2",
		"7fjfp0zbr1ktdrbn", "czzcagrsa3f0mzpn", "mf_9.b5f-4", "qwxhzgrpbjpvcgvu", "eyjzdwiioiixmjm0nty3odkw",
		"jbswy3dpehpk3pxp", "dghlihnhbxbszsbub25j",
		// GitHub, Stripe, AWS and reCAPTCHA.
		"16c7e42f292c6912", "4ec39hqlyjwdarjt", "bqokikjovbii2hlw", "26phem9ahjzvu623", "wjalrxutnfemi",
		"6leixactaaaaa",
		// Local emulators: Azurite, Cosmos DB, Hardhat and Supabase.
		"eby8vdm02xnocqfl", "c2y6ydjf5/r+ob0n", "ac0974bec39a17e3", "59c6995e998f97a5", "eyjpc3mioijzdxbhymfzzs1kzw1v",
		"n7und0ugjktvk-uodkm0hg")
}

// isEncodedPlaceholder reports whether value is the base64 of a text, or of user:password, that is not a secret.
func isEncodedPlaceholder(value string) bool {
	data, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(value, "="))
	if err != nil || len(data) < 5 || slices.ContainsFunc(data, func(c byte) bool { return c < ' ' || c > '~' }) {
		return false
	}
	decoded := string(data)
	return !isSecret(decoded[strings.IndexByte(strings.TrimSuffix(decoded, ":"), ':')+1:], rolePassword)
}

// isIncompleteJWT reports whether a value starts as a JSON web token, but is too short to have a signature.
func isIncompleteJWT(value string) bool {
	return hasAnyPrefix(value, "eyJhbGci", "eyJ0eXAi") && len(value) < 80
}

// commonPasswordWords are the words from which tutorials, tests and local services compose their passwords.
const commonPasswordWords = "password passwd pass pwd secret secure strong super very my your our the new old " +
	"current wrong invalid valid correct good bad weak test testing tester demo dev development local admin " +
	"administrator root user guest temp default change me now it hello world welcome letmein qwerty hunter foo bar " +
	"baz abc xyz asdf some random long complex simple plain text key token value app db database postgres postgresql " +
	"mysql maria redis mongo rabbit mq minio neo elastic grafana keycloak oracle docker john jane doe alice bob only " +
	"ci iloveyou monkey dragon trustno troubador"

// isCommonPassword reports whether value is a password typical of tutorials, tests and local databases.
func isCommonPassword(value string) bool {
	lowered := strings.ToLower(value)
	const all = alnum | symbol
	strong := collectCharClasses(value)&all == all && len(value) >= len("secret")+8 && !strings.Contains(value, "123")
	return containsAny(lowered, "local", "oradoc", "admin123", "hunter2") ||
		value == lowered && !hasFrequentCharClassChanges(value) &&
			slices.ContainsFunc(splitNameIntoWords(value), isDevEnvironmentName) ||
		containsAny(lowered, "passw", "p@ss", "p4ss", "secret") && !strong ||
		strings.HasPrefix(lowered, "correct") && strings.HasSuffix(lowered, "staple") ||
		len(value) <= 40 && consistsOfCommonWords(lowered)
}

// consistsOfCommonWords reports whether lowered is a sequence of commonPasswordWords, in leetspeak or not,
// punctuation, and numbers such as 1, 123 or a year.
func consistsOfCommonWords(lowered string) bool {
	decoded := strings.Map(func(r rune) rune {
		if i := strings.IndexRune("013457@$", r); i >= 0 {
			return rune("oieastas"[i])
		}
		return r
	}, lowered)
	reachable := make([]bool, len(lowered)+1)
	reachable[0] = true
	for i := range len(lowered) {
		if !reachable[i] {
			continue
		}
		if end := skipCharClass(lowered, i, digit); end == i {
			reachable[i+1] = reachable[i+1] || getCharClass(lowered[i]) != lower
		} else if isDigitSequenceOrYear(lowered[i:end]) {
			reachable[end] = true
		}
		for word := range strings.SplitSeq(commonPasswordWords, " ") {
			if strings.HasPrefix(decoded[i:], word) {
				reachable[i+len(word)] = true
			}
		}
	}
	return reachable[len(lowered)]
}

func isDevEnvironmentName(word string) bool { return word == "dev" || word == "test" || word == "demo" }

func isDigitSequenceOrYear(number string) bool {
	return containsAny("01234567890", number) || len(number) == 4 && strings.HasPrefix(number, "20")
}
