package mcpconfig

import (
	"cmp"
	"strings"

	"ccfg/core/source"
	"ccfg/core/syntax/glob"
)

// urlPatterns indexes the serverUrl items of a list by their wildcard-free part: host and path, host, or "".
// A URL is then compared only with the patterns that can match it.
type urlPatterns map[string][]urlPattern

type urlPattern struct {
	text string
	urlParts
	at source.Span
}

func (patterns urlPatterns) addPattern(text string, at source.Span) {
	pattern := urlPattern{text, splitURL(text), at}
	key := pattern.hostAndPath()
	if strings.Contains(pattern.host, "*") {
		key = ""
	} else if strings.Contains(pattern.path, "*") {
		key = pattern.host
	}
	patterns[key] = append(patterns[key], pattern)
}

// findMatch returns the position of the most specific pattern that matches url, or the zero Span.
func (patterns urlPatterns) findMatch(url string, isDenyList bool) source.Span {
	parts := splitURL(url)
	for _, key := range [...]string{parts.hostAndPath(), parts.host, ""} {
		for _, pattern := range patterns[key] {
			if pattern.matchesURL(parts, isDenyList) {
				return pattern.at
			}
		}
	}
	return source.Span{}
}

// matchesURL compares scheme, host and path separately. In a deny list, the query and a trailing slash may differ.
func (p urlPattern) matchesURL(url urlParts, isDenyList bool) bool {
	if p.scheme == "" {
		return p.text == "*"
	}
	matchesHost := glob.MatchWildcard(p.host, url.host) ||
		glob.MatchWildcard(strings.TrimSuffix(p.host, ":*"), url.host)
	if !matchesHost || !glob.MatchWildcard(p.scheme, url.scheme) {
		return false
	}
	bare, _, _ := strings.Cut(url.path, "?")
	return p.path == "" || glob.MatchWildcard(p.path, cmp.Or(url.path, "/")) ||
		isDenyList && glob.MatchWildcard(strings.TrimSuffix(p.path, "/"), strings.TrimSuffix(bare, "/"))
}

type urlParts struct{ scheme, host, path string }

func splitURL(url string) urlParts {
	url, _, _ = strings.Cut(strings.TrimSpace(url), "#")
	scheme, rest, found := strings.Cut(url, "://")
	if !found {
		return urlParts{}
	}
	end := strings.IndexAny(rest+"/", "/?")
	host := rest[strings.LastIndexByte(rest[:end], '@')+1 : end]
	return urlParts{strings.ToLower(scheme), strings.TrimSuffix(strings.ToLower(host), "."), rest[end:]}
}

// hostAndPath omits the query and trailing slashes.
func (u urlParts) hostAndPath() string {
	bare, _, _ := strings.Cut(u.path, "?")
	return u.host + strings.TrimRight(bare, "/")
}
