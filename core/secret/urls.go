package secret

import (
	"slices"
	"strings"
)

// findURLCredentials finds passwords in scheme://user:password@host and user:password@tcp(host), and webhook keys.
func findURLCredentials(text string) (matches []Match) {
	for _, opening := range [...]string{"://", `:\/\/`} {
		start := 0
		for part := range strings.SplitSeq(text, opening) {
			if start > 0 {
				matches = append(matches, matchUserInfo(text, start, findUserInfoEnd(text[:start+len(part)], start))...)
				matches = append(matches, findWebhookKeys(text[:start+len(part)], start)...)
			}
			start += len(part) + len(opening)
		}
	}
	for start := 0; ; {
		part, _, found := strings.Cut(text[start:], "@tcp(")
		if !found {
			return matches
		}
		userStart := start + strings.LastIndexAny(part, " \t\n\"'=") + 1
		matches = append(matches, matchUserInfo(text, userStart, start+len(part))...)
		start += len(part) + len("@tcp(")
	}
}

// findWebhookKeys finds the random path segments in the URL of a webhook or an MCP server. Each may be a key or
// an id, so only those in the usual position of a key are reported.
func findWebhookKeys(text string, offset int) (matches []Match) {
	_, end, _ := findValueRange(text, offset, '?')
	if !containsAny(text[offset:end], "hook", "/mcp", "/sse") {
		return nil
	}
	for offset < end {
		start := skipCharClass(text[:end], offset, ^(alnum | dash))
		offset = skipCharClass(text[:end], start, alnum|dash)
		if segment := text[start:offset]; len(segment) >= minTokenLength && isRandom(segment) &&
			hasFrequentCharClassChanges(segment) {
			isKey := len(segment) >= 24 && hasOnlyCharClasses(segment, alnum) && isSecret(segment, roleToken) &&
				(strings.HasSuffix(text[:start], "/hooks/") ||
					isMixedAlnum(segment, 4) && hasAnyPrefix(text[offset:end], "/mcp", "/sse"))
			matches = append(matches, Match{start, offset, roleToken.describe(), "TOKEN", !isKey})
		}
	}
	return matches
}

// findUserInfoEnd returns the offset of the "@" in the URL whose host or user starts at hostStart, or else hostStart.
func findUserInfoEnd(text string, hostStart int) int {
	_, end, _ := findValueRange(text, hostStart, '/')
	// Text after a colon that is not a port is a password, which may contain a slash.
	_, port, found := strings.Cut(text[hostStart:end], ":")
	if found && !hasOnlyCharClasses(port, digit|upper|dash) && !strings.ContainsAny(port, "@${<*]") {
		_, end, _ = findValueRange(text, hostStart, '?')
	}
	return hostStart + max(0, strings.LastIndexByte(text[hostStart:end], '@'))
}

// matchUserInfo classifies text[start:end] as user:password, or as a token in place of the user.
func matchUserInfo(text string, start, end int) []Match {
	if name, _, closed := strings.Cut(text[start:end], "}"); closed && strings.HasPrefix(name, "${") {
		start += len(name) // the variable's default has a colon of its own
	}
	user, rest, _ := strings.Cut(text[start:end], ":")
	switch {
	case rest != "":
		return matchSecretValue("PASSWORD", rolePassword, text, start+len(user)+1, end, true)
	case isSecret(user, roleToken):
		// A Sentry DSN starts with a public id of 32 hex digits, and other services have long user names.
		isID := len(user) < 20 || !hasOnlyCharClasses(user, alnum) ||
			len(user) == 32 && hasOnlyCharClasses(user, lower|digit)
		return []Match{{start, start + len(user), roleToken.describe(), "TOKEN", isID}}
	}
	return nil
}

// isLoginFlag reports whether a flag takes user:password. -u may follow curl's switches, as in -sSu.
func isLoginFlag(name string) bool {
	return name == "--user" || name == "--proxy-user" ||
		strings.HasPrefix(name, "-") && strings.TrimLeft(name[1:], "fsSLkv") == "u"
}

// matchLoginFlagValue matches user:password, as for curl, but not docker's user:group or a host:port.
func matchLoginFlagValue(text string, start, end int) []Match {
	user, rest, hasColon := strings.Cut(text[start:end], ":")
	port, _, _ := strings.Cut(rest, "/")
	isAddress := rest != "" && len(port) <= len("65535") && hasOnlyCharClasses(port, digit) ||
		strings.HasPrefix(rest, `\`)
	if !hasColon || isAddress || hasOnlyCharClasses(user, digit) || rest == user || isUnixGroup(rest) {
		return nil
	}
	return matchUserInfo(text, start, end)
}

func isUnixGroup(name string) bool {
	return strings.HasSuffix(name, "group") ||
		slices.Contains([]string{"root", "users", "staff", "wheel", "docker", "www-data"}, name)
}
