// Package mappage renders a rulemap.Map as one self-contained HTML page.
package mappage

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"encoding/json"
	"io"
	"strings"

	"ccfg/internal/engine/rulemap"
	"ccfg/internal/output/terminal"
)

//go:embed assets
var assets embed.FS

func readAsset(name string) string {
	content, _ := assets.ReadFile("assets/" + name) // every name is a constant of this file
	return string(content)
}

// WriteHTML writes the page. Text from the repository is embedded only as JSON, whose encoder escapes "<".
func WriteHTML(out io.Writer, m *rulemap.Map, paths terminal.Paths) error {
	data, err := json.Marshal(newPageData(m, paths))
	if err != nil {
		return err
	}
	style, script := readAsset("page.css"), "'use strict';"
	for _, name := range []string{"model", "dom", "layout", "treemap", "overview", "details", "main"} {
		script += "\n" + readAsset(name+".js")
	}
	policy := "default-src 'none'; script-src " + formatCSPHashSource(script) + "; style-src " +
		formatCSPHashSource(style) +
		"; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
	_, err = strings.NewReplacer(
		"{{policy}}", policy, "{{style}}", style, "{{data}}", string(data), "{{script}}", script,
	).WriteString(out, readAsset("page.html"))
	return err
}

// formatCSPHashSource returns the Content-Security-Policy source that allows exactly inlineText.
func formatCSPHashSource(inlineText string) string {
	sum := sha256.Sum256([]byte(inlineText))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}
