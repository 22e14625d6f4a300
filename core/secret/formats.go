package secret

import (
	"strings"
	"sync"
)

// tokenBytes is the alphabet of all token formats.
const tokenBytes = alnum | dash | dot | slash

// findSecretsOfKnownFormat finds the secrets that are recognizable without a name or a label.
func findSecretsOfKnownFormat(text string) []Match {
	matches := findPrivateKeys(text)
	// Every token covers at least one whole window, so most plain text is skipped unread.
	const windowSize = 8
	for offset := 0; offset+windowSize <= len(text); offset += minTokenLength - windowSize {
		window := text[offset : offset+windowSize]
		if (getCharClass(window[0])|getCharClass(window[1])|getCharClass(window[2])|
			getCharClass(window[3])|getCharClass(window[4])|getCharClass(window[5])|
			getCharClass(window[6])|getCharClass(window[7]))&^tokenBytes != 0 {
			continue
		}
		start := skipCharClassBackward(text, offset, tokenBytes)
		if offset = skipCharClass(text, offset+windowSize, tokenBytes); offset-start >= minTokenLength {
			matches = appendTokenMatches(matches, text, start, offset)
		}
	}
	return matches
}

// appendTokenMatches tests each word of text[start:end], which is a run of tokenBytes.
func appendTokenMatches(matches []Match, text string, start, end int) []Match {
	if start > 0 && text[start-1] == '\\' && strings.IndexByte("nrt", text[start]) >= 0 {
		start++
	}
	matches = append(matches, findUnprefixedAPIKeys(text, start, end)...)
	for i := start; end-i >= minTokenLength; i++ {
		if match, found := matchTokenAt(text, i); found {
			matches, i = append(matches, match), match.End
		} else {
			i = skipCharClass(text, i, alnum)
		}
	}
	return matches
}

// formatsByInitial indexes tokenFormats by the first byte of their prefix.
var formatsByInitial = sync.OnceValue(func() *[256][]*tokenFormat {
	var index [256][]*tokenFormat
	for i, f := range tokenFormats {
		index[f.prefix[0]] = append(index[f.prefix[0]], &tokenFormats[i])
	}
	return &index
})

// matchTokenAt requires at least minTokenLength bytes from start.
func matchTokenAt(text string, start int) (Match, bool) {
	for _, f := range formatsByInitial()[text[start]] {
		if text[start+1] != f.prefix[1] || !strings.HasPrefix(text[start:], f.prefix) {
			continue
		}
		bodyStart := start + len(f.prefix)
		end := skipCharClass(text, bodyStart, f.body)
		if body := text[bodyStart:end]; len(body) >= f.minBodyLength {
			if f.prefix == "eyJ" && isServiceRoleJWT(body) {
				return Match{start, end, "a Supabase key", "SUPABASE_SERVICE_ROLE_KEY", isPlaceholder(body)}, true
			}
			isReported := f.kind != "" && !isPlaceholder(body) && !isNaturalLanguage(body)
			return Match{start, end, f.kind, f.variable, !isReported}, true
		}
	}
	return matchRandomWordAt(text, start)
}

// matchRandomWordAt matches a random word for redaction. One that follows "=" or a quote may be shorter, or base64.
func matchRandomWordAt(text string, start int) (Match, bool) {
	if start > 0 && strings.IndexByte(`="'`, text[start-1]) >= 0 {
		end := skipCharClass(text, start, alnum|dash|slash)
		value := text[start:end]
		if len(value) >= minTokenLength && isMixedAlnum(value, 3) && !isPathURLEmailOrDigest(value) {
			return Match{Start: start, End: end, redactOnly: true}, true
		}
	}
	end := skipCharClass(text, start, alnum)
	return Match{Start: start, End: end, redactOnly: true}, end-start >= 28 && isMixedAlnum(text[start:end], 4)
}

// isMixedAlnum reports whether word has both cases and digits, and changes class at least every maxBytesPerClassChange.
func isMixedAlnum(word string, maxBytesPerClassChange int) bool {
	return collectCharClasses(word)&alnum == alnum && maxBytesPerClassChange*countCharClassChanges(word) >= len(word) &&
		!isNaturalLanguage(word)
}

// findPrivateKeys finds the bodies of PEM blocks, with literal or escaped line breaks.
func findPrivateKeys(text string) (matches []Match) {
	for start := 0; ; {
		i := strings.Index(text[start:], "PRIVATE KEY")
		if i < 0 {
			return matches
		}
		start += i + len("PRIVATE KEY")
		rest, isMarker := strings.CutPrefix(strings.TrimPrefix(text[start:], " BLOCK"), "-----")
		if !isMarker || !strings.Contains(text[max(0, start-40):start], "BEGIN ") {
			continue
		}
		start = len(text) - len(rest)
		body, after, _ := strings.Cut(rest, "-----")
		if end := findPrivateKeyBodyEnd(body); end > 0 {
			isComplete := strings.HasPrefix(after, "END")
			if isComplete {
				end = len(body)
			}
			isExample := !isComplete || strings.Contains(body, "...") || len(body) < 120 && isPlaceholder(body)
			matches = append(matches, Match{start, start + end, "a private key", "PRIVATE_KEY", isExample})
		}
	}
}

// findPrivateKeyBodyEnd returns the end of the base64 lines at the start of body, after any headers, or 0.
func findPrivateKeyBodyEnd(body string) (end int) {
	const maxGap = 120
	for i := 0; i < len(body) && i-end < maxGap; i++ {
		start := i
		if i = skipCharClass(body, i, alnum|slash); i-start >= 32 &&
			collectCharClasses(body[start:i])&letter == letter {
			end = i
		}
	}
	return end
}

// findUnprefixedAPIKeys tests text[start:end], a run of tokenBytes, for the formats that have no fixed prefix.
func findUnprefixedAPIKeys(text string, start, end int) []Match {
	if end-start < minTokenLength {
		return nil
	}
	if strings.HasSuffix(text[:start], ":") {
		if matches := matchTelegramToken(text, start); matches != nil {
			return matches
		}
	}
	return matchAzureKey(text, start, end)
}

// matchTelegramToken matches BOT_ID:KEY, where KEY begins with "AA" at start.
func matchTelegramToken(text string, start int) []Match {
	id, end := skipCharClassBackward(text, start-len(":"), digit), skipCharClass(text, start, alnum|dash)
	key := text[start:end]
	if start-id < len("12345678:") || len(key) < 30 || !strings.HasPrefix(key, "AA") {
		return nil
	}
	isExample := len(key) != 35 || isPlaceholder(key) || isNaturalLanguage(key)
	return []Match{{id, end, "a Telegram bot token", "TELEGRAM_BOT_TOKEN", isExample}}
}

// azureSignatures are the markers that Azure services embed in their keys for secret scanners.
var azureSignatures = []struct {
	offset int
	marker string
}{
	{33, "+ASb"}, {33, "+AEh"}, {33, "AzCa"}, {42, "AzSe"}, {42, "+ACR"}, {44, "AzFu"}, {52, "JQQJ9"},
	{76, "+ASt"}, {76, "ACDb"},
}

func matchAzureKey(text string, start, end int) []Match {
	for _, m := range azureSignatures {
		if start+m.offset < end && strings.HasPrefix(text[start+m.offset:end], m.marker) {
			key := text[start:skipCharClass(text, start, alnum|dash|slash)]
			if len(key) > m.offset {
				end = len(text) - len(strings.TrimLeft(text[start+len(key):], "="))
				return []Match{{start, end, "an Azure key", "AZURE_KEY", isPlaceholder(key[:m.offset])}}
			}
		}
	}
	return nil
}
