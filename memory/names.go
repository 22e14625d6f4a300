package memory

import (
	"path"
	"strings"
)

// The names that Claude Code looks for in a directory.
const (
	claudeFile = "CLAUDE.md"
	localFile  = "CLAUDE.local.md"
	agentsFile = "AGENTS.md"
	dotClaude  = ".claude"
	rulesDir   = ".claude/rules"
	memoryFile = "MEMORY.md"
)

// The settings keys and environment variables that affect instructions.
const (
	excludesKey           = "claudeMdExcludes"
	inlineKey             = "claudeMd"
	modeKey               = "instructionFiles"
	disableVariable       = "CLAUDE_CODE_DISABLE_CLAUDE_MDS"
	disableMemoryVariable = "CLAUDE_CODE_DISABLE_AUTO_MEMORY"
)

// Claude Code's limits.
const (
	maxFileSize    = 4 << 20
	maxImportDepth = 4
	// recommendedMaxLines is the length that its documentation recommends for a CLAUDE.md.
	recommendedMaxLines = 200
)

// textExtensions lists the file extensions that Claude Code loads.
const textExtensions = "md txt text rst adoc asciidoc org tex latex json yaml yml toml xml csv ini cfg conf config" +
	" properties env lock log diff patch html htm css scss sass less vue svelte astro ejs hbs pug jade js mjs cjs jsx" +
	" ts mts cts tsx py pyi pyw rb erb rake go rs java kt kts scala c h cc cpp cxx hpp hxx cs swift php pl pm lua r" +
	" dart ex exs erl hrl clj cljs cljc edn hs lhs elm ml mli f f90 f95 for sh bash zsh fish ps1 bat cmd sql graphql" +
	" gql proto gradle sbt cmake make makefile"

// parseExtension returns the extension of name in lower case, without the dot. A dotfile such as .env has none.
func parseExtension(name string) string {
	return strings.ToLower(strings.TrimPrefix(path.Ext(strings.TrimPrefix(path.Base(name), ".")), "."))
}

func hasTextExtension(name string) bool {
	return parseExtension(name) == "" || containsWord(textExtensions, parseExtension(name))
}

// isDocumentPath reports whether name is a plain text or Markdown file, in which an @word may be intended as an import.
func isDocumentPath(name string) bool {
	return containsWord("md txt text mdc mdx markdown", parseExtension(name))
}

// isWebSourceFile reports whether name is a file that JavaScript code imports, often through an @scope or an @/alias.
func isWebSourceFile(name string) bool {
	return containsWord("js mjs cjs jsx ts mts cts tsx css scss sass less vue svelte astro", parseExtension(name))
}

func listCandidateClaudeMdPaths(dir string) []string {
	return []string{path.Join(dir, claudeFile), path.Join(dir, dotClaude, claudeFile), path.Join(dir, localFile)}
}

func listCandidateAgentsMdPaths(dir string) []string {
	return []string{path.Join(dir, agentsFile), path.Join(dir, dotClaude, agentsFile)}
}

// suggestPathForMisnamedFile returns the path at which Claude Code would load the misnamed file filePath, or "" if it
// is not one.
func suggestPathForMisnamedFile(filePath string) string {
	dir, base := path.Split(filePath)
	var correctPath string
	switch lower := strings.ToLower(base); {
	case containsWord("claude.md .claude.md", lower), hasWrongExtension(base):
		correctPath = path.Join(dir, claudeFile)
	case containsWord("claude.local.md .claude.local.md claude-local.md claude.md.local", lower):
		correctPath = path.Join(strings.TrimSuffix(dir, "/"+dotClaude+"/"), localFile)
	case containsWord("agents.md agent.md", lower):
		correctPath = path.Join(dir, agentsFile)
	}
	if correctPath == filePath {
		return ""
	}
	return correctPath
}

func hasWrongExtension(base string) bool {
	return containsWord("CLAUDE.md.txt CLAUDE.txt CLAUDE.markdown CLAUDE.md.md", base)
}

// findInstructionScopeDir returns the directory that instructionPath applies to.
func findInstructionScopeDir(instructionPath string) string {
	return strings.TrimSuffix(path.Dir(instructionPath), "/"+dotClaude)
}

// findRuleOrInstructionScopeDir extends findInstructionScopeDir to rules.
func findRuleOrInstructionScopeDir(ruleOrInstructionPath string) string {
	if owner, _, isRule := strings.Cut(ruleOrInstructionPath, "/"+rulesDir+"/"); isRule {
		return owner
	}
	return findInstructionScopeDir(ruleOrInstructionPath)
}

func isRuleFile(name string) bool { return strings.Contains(name, "/"+rulesDir+"/") }
