package main

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"ccfg/core/vfs"
)

// layers lists the top directories of each layer, lowest first.
var layers = [][]string{
	{"core"},
	{"memory", "rules", "skills", "mcpconfig", "settings", "review", "templates"},
	{"internal/engine"},
	{"internal/output"},
	{"internal/lsp"},
	{"cmd/ccfg"},
	{"internal/testing", "tools"},
}

// libraryOwners maps a library to the only package whose non-test files may import it.
var libraryOwners = map[string]string{
	"gopkg.in/yaml.v3":              "core/document",
	"github.com/tidwall/gjson":      "core/document",
	"github.com/yuin/goldmark":      "core/syntax/markdown",
	"mvdan.cc/sh":                   "core/syntax/shell",
	"github.com/dlclark/regexp2":    "core/syntax/jsregexp",
	"github.com/bmatcuk/doublestar": "core/syntax/gitignore",
	"github.com/pelletier/go-toml":  "internal/engine/precommit",
	"github.com/spf13/cobra":        "cmd/ccfg",
}

// findLayer returns the index in layers of the package in dir, or -1.
func findLayer(dir string) int {
	return slices.IndexFunc(layers, func(roots []string) bool {
		return slices.ContainsFunc(roots, func(root string) bool { return vfs.IsWithin(root, dir) })
	})
}

// isImportAllowed reports whether the file at filePath, relative to the module root, may import importPath.
func isImportAllowed(filePath, importPath string) bool {
	dir, isTest := path.Dir(filePath), strings.HasSuffix(filePath, "_test.go")
	if importedDir, inModule := strings.CutPrefix(importPath, "ccfg/"); inModule {
		return findLayer(importedDir) <= findLayer(dir) || isTest && vfs.IsWithin("internal/testing", importedDir)
	}
	for library, owner := range libraryOwners {
		if vfs.IsWithin(library, importPath) {
			return dir == owner || isTest
		}
	}
	return true
}

func TestImportsFollowLayers(t *testing.T) {
	module := os.DirFS("../..")
	architecture, err := fs.ReadFile(module, "docs/architecture.md")
	assertNoError(t, err)
	assertNoError(t, fs.WalkDir(module, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		isHidden := name != "." && strings.HasPrefix(entry.Name(), ".")
		if entry.IsDir() && (isHidden || entry.Name() == "testdata" || entry.Name() == "node_modules") {
			return fs.SkipDir
		}
		if path.Ext(name) != ".go" {
			return nil
		}
		if findLayer(path.Dir(name)) < 0 {
			t.Errorf("%s belongs to no layer", name)
		}
		if !strings.Contains(string(architecture), "`"+path.Dir(name)+"`") {
			t.Errorf("docs/architecture.md does not name the package of %s", name)
		}
		file, err := parser.ParseFile(token.NewFileSet(), "../../"+name, nil, parser.ImportsOnly)
		assertNoError(t, err)
		for _, spec := range file.Imports {
			if !isImportAllowed(name, strings.Trim(spec.Path.Value, `"`)) {
				t.Errorf("%s must not import %s", name, spec.Path.Value)
			}
		}
		return nil
	}))
}

func TestForbiddenImportsAreDetected(t *testing.T) {
	for filePath, importPath := range map[string]string{
		"core/git/a.go":             "ccfg/settings",
		"memory/a_test.go":          "ccfg/internal/engine/lint",
		"internal/engine/diff/a.go": "ccfg/internal/output/terminal",
		"cmd/ccfg/a.go":             "ccfg/internal/testing/golden",
		"skills/a.go":               "mvdan.cc/sh/v3/syntax",
		"internal/lsp/a.go":         "github.com/spf13/cobra",
	} {
		if isImportAllowed(filePath, importPath) {
			t.Errorf("%s is allowed to import %s", filePath, importPath)
		}
	}
}
