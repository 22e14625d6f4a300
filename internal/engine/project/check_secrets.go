package project

import (
	"path"
	"slices"
	"strings"

	"ccfg/core/check"
	"ccfg/core/document"
	"ccfg/core/parallel"
	"ccfg/core/secret"
	"ccfg/core/sliceutil"
	"ccfg/core/source"
	"ccfg/core/vfs"
	"ccfg/settings"
)

func newSecretChecks() []Check {
	// The example secrets are concatenated so that secret scanners do not report them.
	key, token := "q7Lm2Xv9"+"Rk4Tz8Wb3Nd6", "ghp_"+"Z3kq8Vd1Lm7Xc4Rb9Tn2"+"Hw6Js5Fy0Pg8Ku3D"
	server := func(value string) check.Example {
		const prefix = `{"mcpServers": {"crm": {"command": "crm-mcp", "env": {"CRM_API_KEY": "`
		return check.NewExample(".mcp.json", prefix+value+"\"}}}}\n")
	}
	env := `{"env": {"GITHUB_TOKEN": "` + token + `"}}` + "\n"
	return []Check{{
		ID: "secret-in-server", Severity: check.Error,
		Summary: "A shared MCP server contains a literal secret",
		Doc: "Claude Code silently uses a literal secret, and everyone who can read the repository has it. Write " +
			"`${NAME}`, export the variable, and rotate the secret, because it remains in the history. A secret is a " +
			"provider's known format, a random-looking value under a name such as `API_KEY`, or a password or " +
			"passphrase under its name or flag, as in `mysql -p`. Placeholders and files that git ignores are not " +
			"reported.",
		Bad: server(key), Good: server("${CRM_API_KEY}"),
		Run: newCommittableSecretsReporter(func(s *Inventory) []check.Finding { return s.Servers().FindSecrets() }),
	}, {
		ID: "secret-in-settings", Severity: check.Error,
		Summary: "A shared settings file contains a literal secret",
		Doc: "Secrets occur in `env`, in hooks, and in the allow rules that Claude Code saves when a command is " +
			"approved. `env` does not expand variables: export the secret in the shell, or keep it in a " +
			"`.claude/settings.local.json` that git ignores. Then rotate it.",
		Bad:  check.NewExample(".claude/settings.json", env),
		Good: check.NewExample(".claude/settings.local.json", env, ".gitignore", ".claude/settings.local.json\n"),
		Run: newCommittableSecretsReporter(func(s *Inventory) []check.Finding {
			return slices.Concat(parallel.Map(s.Settings().Files, findSecretsInSettings)...)
		}),
	}, {
		ID: "secret-in-instructions", Severity: check.Error,
		Summary: "An instruction file or another Markdown file of the configuration contains a literal secret",
		Doc: "These files are shared, and also sent to the model. Name the variable that contains the secret, " +
			"and rotate it. Every such file is checked, loaded or not. A secret is a provider's known format, a " +
			"private key, or a password or random-looking value in a URL, a command, a table or a labelled line.",
		Bad:  check.NewExample("CLAUDE.md", "Call the GitHub API with "+token+".\n"),
		Good: check.NewExample("CLAUDE.md", "Call the GitHub API with the token in GITHUB_TOKEN.\n"),
		Run:  newCommittableSecretsReporter(func(s *Inventory) []check.Finding { return findSecretsInFiles(s, true) }),
	}, {
		ID: "secret-in-file", Severity: check.Error,
		Summary: "A script or another file of the configuration contains a literal secret",
		Doc: "This covers the text files under `.claude`, those of skills and plugins, and the scripts that a " +
			"hook, a status line, a helper or an MCP server names. Read the secret from an environment variable, and " +
			"rotate it.",
		Bad:  check.NewExample(".claude/scripts/sync.sh", "crm sync --token "+key+"\n"),
		Good: check.NewExample(".claude/scripts/sync.sh", "crm sync --token \"$CRM_TOKEN\"\n"),
		Run:  newCommittableSecretsReporter(func(s *Inventory) []check.Finding { return findSecretsInFiles(s, false) }),
	}}
}

// newCommittableSecretsReporter returns a check function that reports the results of findSecrets in files that git may
// share.
func newCommittableSecretsReporter(findSecrets func(*Inventory) []check.Finding) func(*Inventory, check.Report) {
	return func(s *Inventory, report check.Report) {
		for _, finding := range findSecrets(s) {
			name := s.Repo.Resolve(finding.At.Path())
			switch {
			case !vfs.IsWithin(s.Repo.Root, name) || s.Repo.Git.IsIgnored(name):
				continue
			case strings.Contains(path.Base(name), ".local.") && !s.Repo.Git.IsTracked(name):
				finding.Severity, finding.Help = check.Warning, "add the file to .gitignore"
				finding.Message += ", and git does not ignore this personal file"
			default:
				finding.Message += ", so everyone who can read the repository has it"
				finding.Help += ", then rotate the secret"
			}
			report(finding)
		}
	}
}

func findSecretsInSettings(file *settings.File) (findings []check.Finding) {
	const helpMoveSecret = "export it in the shell, or move it to a .claude/settings.local.json that git ignores"
	add := func(at source.Span, subject string, match secret.Match, help string) {
		message := subject + " contains " + match.Kind + " in plain text"
		findings = append(findings, check.Finding{At: at, Message: message, Help: help})
	}
	if file.Value == nil || file.IsDropped() { // a comment or unparsed text may also contain a secret
		matches := secret.FindInValue("", file.Source.Text)
		for _, match := range secret.KeepMatchesOutsideStrings(file.Value.Get("mcpServers"), matches) {
			add(file.Source.Span(match.Start, match.End), "the file", match, helpMoveSecret)
		}
		return findings
	}
	for _, member := range file.Value.Members {
		if member.Key == "mcpServers" { // secret-in-server reports these
			continue
		}
		for _, leak := range secret.FindInDocument(&document.Value{Members: []document.Member{member}}) {
			if member.Key == "env" {
				add(leak.FirstSecretSpan(), check.Quote(leak.Key)+` in "env"`, leak.Matches[0], helpMoveSecret)
			} else {
				add(leak.FirstSecretSpan(), check.Quote(member.Key), leak.Matches[0],
					"remove it, or read it from a variable")
			}
		}
	}
	return findings
}

// findSecretsInFiles scans the Markdown files of the configuration if scanMarkdownFiles is true, and otherwise the
// rest. It skips settings and server definitions, which have their own checks.
func findSecretsInFiles(s *Inventory, scanMarkdownFiles bool) []check.Finding {
	skipped, servers := map[string]bool{}, map[string][]*document.Value{}
	for _, file := range s.Settings().Files {
		skipped[s.Repo.Resolve(file.Source.Path)] = true
	}
	for file, value := range s.Servers().IterateSecretScannedValues() {
		name := s.Repo.Resolve(file.Path)
		servers[name] = append(servers[name], value)
		skipped[name] = skipped[name] || value == nil
	}
	names := sliceutil.Filter(s.configurationFiles(), func(name string) bool {
		return isMarkdown(name) == scanMarkdownFiles && !skipped[name]
	})
	return slices.Concat(parallel.Map(names, func(name string) (findings []check.Finding) {
		file := readTextFile(s.Repo, name)
		if file == nil {
			return nil
		}
		matches := secret.FindInFile(file)
		for _, value := range servers[name] {
			matches = secret.KeepMatchesOutsideStrings(value, matches)
		}
		for _, match := range matches {
			finding := check.Finding{
				At: file.Span(match.Start, match.End), Message: "the text contains " + match.Kind,
				Help: "replace it with a variable such as " + match.SuggestVariableName(),
			}
			if !scanMarkdownFiles && !match.HasKnownFormat() {
				finding.WarningIn = vfs.TestCode
			}
			findings = append(findings, finding)
		}
		return findings
	})...)
}
