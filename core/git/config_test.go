package git

import (
	"os"
	"strings"
	"testing"
)

// assertConfigMatchesGit compares the keys that ccfg reads. Unless mayStartGit, ccfg must answer without git.
func assertConfigMatchesGit(t *testing.T, s *sandbox, mayStartGit bool) {
	t.Helper()
	query := func(kind, key, defaultValue string) string {
		return strings.TrimSuffix(s.runGit("config", "--type", kind, "--default", defaultValue, "--get", key), "\n")
	}
	fileMode, ignoreCase := query("bool", "core.fileMode", "true"), query("bool", "core.ignoreCase", "false")
	excludes := query("path", "core.excludesFile", "/default")
	if !mayStartGit {
		t.Setenv("PATH", "")
	}
	cfg := s.newCheckout(newDiskTree(), s.root).config()
	assertEqual(t, "core.fileMode", cfg.getBool("core.filemode", true), fileMode == "true")
	assertEqual(t, "core.ignoreCase", cfg.getBool("core.ignorecase", false), ignoreCase == "true")
	assertEqual(t, "core.excludesFile", cfg.getPath("core.excludesfile", "/default"), excludes)
}

func TestConfigSyntaxMatchesGit(t *testing.T) {
	texts := []string{
		"[core]\nignorecase\n", "[core] ignorecase", "[CORE]\r\n  IgnoreCase=YES\r\nfilemode=\r\n",
		"\ufeff[core]\nignorecase = 1", "[core]\nignorecase = true\n[core]\nignorecase = false\n",
		"[core \"x\"]\n\tfilemode = false\n", "[core.x]\n\tfilemode = false\n", "[other]\n\tfilemode = false\n",
		"[core]\n#\tfilemode = false\n;ignorecase\n", "[core]\nfilemode = fa\\\nlse ; comment\\\nignorecase\n",
		"[a \"]\\\"\"][core]filemode=\"off\"#\n", "[alias]\nx = \"a \\\n[core]\\\nignorecase\"\n",
		"[core]\nexcludesfile = \"/a #b \" c\\t\\\\\\\"é  \n",
		"[core]\nexcludesFile = ~/x\n", "[core]\nexcludesFile =\n",
	}
	for value := range strings.FieldsSeq(`true Yes ON 1 2 -1 0x10 1k false No oFF 0 00 0x0 -0 0k ""`) {
		texts = append(texts, "[core]\nfileMode = "+value+"\nignoreCase = "+value+"\n")
	}
	s := newRepo(t)
	for _, text := range texts {
		t.Run(text, func(t *testing.T) {
			s.t = t
			s.writeFile(".git/config", text)
			assertConfigMatchesGit(t, s, false)
		})
	}
}

func TestConfigScopesMatchGit(t *testing.T) {
	const (
		first, second = "[core]\nignoreCase\nexcludesFile = /first\n", "[core]\nfileMode = no\nexcludesFile = /second\n"
		global, xdg   = "../home/.gitconfig", "../home/.config/git/config"
		local         = ".git/config"
		worktree      = ".git/config.worktree"
		extension     = "[core]\nrepositoryFormatVersion = 0\n[extensions]\nworktreeConfig\n"
	)
	type table = map[string]string
	includeIf := func(condition string) string { return "[includeIf \"" + condition + "\"]\npath = ~/included\n" }
	for name, test := range map[string]struct {
		files, env  table
		mayStartGit bool
	}{
		"global over XDG":   {files: table{xdg: first, global: second}},
		"local over global": {files: table{global: first, local: second}},
		"XDG_CONFIG_HOME": {files: table{xdg: first, "x/git/config": second},
			env: table{"XDG_CONFIG_HOME": "ROOT/x"}},
		"GIT_CONFIG_GLOBAL": {files: table{xdg: first, global: first, "g": second},
			env: table{"GIT_CONFIG_GLOBAL": "g"}},
		"empty global path": {files: table{global: first}, env: table{"GIT_CONFIG_GLOBAL": ""}},
		"system disabled":   {files: table{"s": first}, env: table{"GIT_CONFIG_SYSTEM": "ROOT/s"}},
		"XDG over system": {files: table{"s": first, xdg: second},
			env: table{"GIT_CONFIG_SYSTEM": "ROOT/s", "GIT_CONFIG_NOSYSTEM": "off"}},
		"worktree over local": {files: table{local: extension + first, worktree: second}},
		"global extension":    {files: table{global: extension, worktree: second}},
		"GIT_CONFIG_COUNT": {files: table{local: first}, env: table{"GIT_CONFIG_COUNT": "1",
			"GIT_CONFIG_KEY_0": "Core.ignoreCase", "GIT_CONFIG_VALUE_0": "",
			"GIT_CONFIG_KEY_1": "core.fileMode", "GIT_CONFIG_VALUE_1": "no"}},
		"GIT_CONFIG_PARAMETERS": {files: table{local: second}, mayStartGit: true,
			env: table{"GIT_CONFIG_PARAMETERS": `'core.ignoreCase' 'core.fileMode=1' 'core.excludesFile'='/it'\''s'`}},
		"included by a parameter": {files: table{"../home/included": first}, mayStartGit: true,
			env: table{"GIT_CONFIG_PARAMETERS": "'include.path'='~/included'"}},
		"unrelated parameter": {files: table{local: first}, env: table{"GIT_CONFIG_PARAMETERS": "'user.name'='x'"}},
		"nested includes": {files: table{local: first + "[include]\npath = ../a/one\npath = missing\n",
			"a/one": "[include]\npath = two\n", "a/two": second}},
		"assignment after include": {files: table{global: "[include]\npath = ~/a\n" + second, "../home/a": first}},
		"true condition": {files: table{global: first + includeIf("gitdir:repo/"), "../home/included": second},
			mayStartGit: true},
		"false condition": {files: table{global: first + includeIf("onbranch:other"), "../home/included": second},
			mayStartGit: true},
		"unrelated condition": {
			files: table{global: first + includeIf("gitdir:repo/"), "../home/included": "[a]\nb\n"}},
		"prefix path": {files: table{local: "[core]\nexcludesFile = %(prefix)/x\n"}, mayStartGit: true},
	} {
		t.Run(name, func(t *testing.T) {
			s := newRepo(t)
			s.writeFile(local, "")
			for name, text := range test.files {
				s.writeFile(name, text)
			}
			for name, value := range test.env {
				s.Env[name] = strings.ReplaceAll(value, "ROOT", s.root)
			}
			assertConfigMatchesGit(t, s, test.mayStartGit)
		})
	}
}

func TestConfigIncludeCycleTerminates(t *testing.T) {
	s := newRepo(t)
	s.writeFile(".git/config", "[core]\nignoreCase\n[include]\n"+strings.Repeat("path = config\n", 50))
	cfg := s.newCheckout(newDiskTree(), s.root).config()
	assertEqual(t, "core.ignoreCase", cfg.getBool("core.ignorecase", false), true)
}

func TestLinkedWorktreeHasOwnConfig(t *testing.T) {
	s := newRepo(t)
	s.createFiles("a")
	s.commitAll()
	s.runGit("config", "extensions.worktreeConfig", "on")
	s.runGit("config", "--worktree", "core.ignoreCase", "true")
	s.runGit("worktree", "add", "../linked")
	s.root = s.abs("../linked")
	s.runGit("config", "--worktree", "core.fileMode", "0")
	s.runGit("config", "--worktree", "core.ignoreCase", "false")
	s.assertNoError(os.Chmod(s.osPath("a"), 0o755))
	assertEqual(t, "executable", s.listFiles().Git.IsExecutable(s.abs("a")), false)
	assertConfigMatchesGit(t, s, false)
}
