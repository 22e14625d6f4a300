package manifest

import (
	"slices"
	"testing"

	"ccfg/core/document"
	"ccfg/core/sliceutil"
	"ccfg/core/source"
	"ccfg/core/vfs"
	"ccfg/internal/testing/testrepo"
)

type kindAt struct {
	kind ErrorKind
	text string
}

func assertErrors(t *testing.T, input string, errs []*ValidationError, want []kindAt) {
	t.Helper()
	got := sliceutil.Map(errs, func(err *ValidationError) kindAt { return kindAt{err.Kind, err.At.Text()} })
	if !slices.Equal(got, want) {
		t.Errorf("%s: got %v, want %v", input, got, want)
	}
}

func TestValidatePlugin(t *testing.T) {
	for members, want := range map[string][]kindAt{
		`"skills": ".", "commands": ["./a"], "hooks": ["./a.json", {}], "mcpServers": "https://example.com"`: nil,

		`"version": 1`:           {{InvalidPlugin, "1"}},
		`"author": "a"`:          {{InvalidMetadata, `"a"`}},
		`"keywords": [1]`:        {{InvalidMetadata, "[1]"}},
		`"comands": "./a"`:       {{UnknownKey, `"comands"`}},
		`"skills": {}`:           {{InvalidPlugin, "{}"}},
		`"commands": [{}]`:       {{InvalidPlugin, "[{}]"}},
		`"commands": {"a": {}}`:  {{InvalidPlugin, `"a"`}},
		`"hooks": [1]`:           {{InvalidPlugin, "[1]"}},
		`"agents": ["a", "./b"]`: {{InvalidPlugin, `"a"`}, {InvalidPlugin, `"./b"`}},
	} {
		file := source.NewFile("/plugin.json", []byte(`{"name": "kit", `+members+"}"))
		plugin, _ := document.ParseJSON(file.FullSpan())
		assertErrors(t, members, ValidatePlugin(plugin, nil), want)
	}
}

func TestLoadMarketplace(t *testing.T) {
	const head, entry = `{"name": "m", "owner": {"name": "o"}`, `{"name": "a", "source": "./a"}`
	for text, want := range map[string][]kindAt{
		head + `, "plugins": [` + entry + `]}`:                  nil,
		head + `, "plugins": [` + entry + `, ` + entry + `]}`:   {{DuplicateEntry, `"a"`}},
		head + `, "plugins": [{"name": "a", "source": "./b"}]}`: {{InvalidPlugin, `"./b"`}},
		head + `, "plugins": 1}`:                                {{InvalidMarketplace, "1"}},
		head + `}`:                                              {{MissingPluginList, "{"}},
		`{"agents": []}`:                                        {{OtherFormat, "{"}},
	} {
		dir := testrepo.Files{MarketplaceFile: text, "a/SKILL.md": ""}.Write(t)
		resolver := Resolver{Tree: vfs.NewTree(vfs.Disk{}), IsGitIgnored: func(string) bool { return false }}
		assertErrors(t, text, resolver.LoadMarketplace(dir).Errors, want)
	}
}
