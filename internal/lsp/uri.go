package lsp

import (
	"net/url"
	"path"
	"strings"

	"ccfg/core/vfs"
)

// uriToPath returns the path of a local file URI, or false for any other URI.
func uriToPath(uri string) (string, bool) {
	parsed, err := url.Parse(uri)
	if err != nil || parsed.Scheme != "file" || !path.IsAbs(parsed.Path) ||
		parsed.Host != "" && parsed.Host != "localhost" {
		return "", false
	}
	name := vfs.FromOS(parsed.Path)
	if drive, _, _ := strings.Cut(name[1:], "/"); len(drive) == 2 && drive[1] == ':' {
		name = strings.ToUpper(name[:2]) + name[2:] // editors disagree on the case of the drive letter
	}
	return name, true
}

func pathToURI(name string) string { return (&url.URL{Scheme: "file", Path: name}).String() }
