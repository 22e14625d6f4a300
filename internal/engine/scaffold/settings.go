package scaffold

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"ccfg/core/check"
	"ccfg/core/document"
	"ccfg/core/secret"
	"ccfg/core/source"
	"ccfg/core/vfs"
	"ccfg/settings"
	"ccfg/settings/permissions"
	"ccfg/skills"
)

func (p *planner) settingsPath() string { return path.Join(p.claudeDir, "settings.json") }

// loadSharedSettings returns the settings file to edit, which is empty if there is none.
// A file that Claude Code ignores is an error, because additions to it would have no effect.
func (p *planner) loadSharedSettings() (*settings.File, error) {
	layers, name := p.model().Settings, p.settingsPath()
	for _, file := range layers.Files {
		if file.Source.Path == name {
			return file, nil
		}
	}
	for _, skipped := range layers.Skipped {
		if skipped.Path == name && skipped.IsProblem {
			return nil, p.newInvalidFileError(name,
				fmt.Sprintf("line %d: %s; see `ccfg lint`", skipped.Cause.Line(), skipped.Reason))
		}
	}
	return &settings.File{}, nil
}

// addPermissions adds command rules only if there are no permissions yet, and denies only files that no rule covers.
func (p *planner) addPermissions(repo *vfs.Repo, stacks []stack) error {
	file, err := p.loadSharedSettings()
	if err != nil {
		return err
	}
	var allow, ask []string
	if existing := file.Value.Get("permissions"); existing == nil || len(existing.Members) == 0 {
		allow = listAllowRules(stacks)
		// An ask rule would override the grant of a skill that needs to push.
		if !slices.ContainsFunc(p.model().Skills.Skills, allowsGitPush) {
			ask = []string{"Bash(git push *)"}
		}
	}
	var changes []func(*source.File) (string, error)
	var counts []string
	add := func(effect string, rules []string) {
		for _, rule := range rules {
			changes = append(changes, func(file *source.File) (string, error) {
				return document.AppendJSONItem(file, document.QuoteJSON(rule), "permissions", effect)
			})
		}
		if len(rules) > 0 {
			counts = append(counts, check.FormatCount(len(rules), effect+" rule"))
		}
	}
	if len(allow) > 0 {
		p.addNote("The allow rules take effect once you trust this directory in Claude Code.")
	}
	add("allow", allow)
	add("ask", ask)
	add("deny", p.listEnvDenyRules(repo, file.Rules))
	return p.editFile(p.settingsPath(), strings.Join(counts, ", "), changes...)
}

// listEnvDenyRules returns a deny rule for each readable env file, unless one of projectRules allows one.
func (p *planner) listEnvDenyRules(repo *vfs.Repo, projectRules []*permissions.Rule) (deny []string) {
	if slices.ContainsFunc(projectRules, func(rule *permissions.Rule) bool {
		return strings.Contains(rule.Content, ".env") && (rule.Effect == permissions.Allow || rule.Content[0] == '!')
	}) {
		return nil
	}
	policy := permissions.NewPolicy(p.launch, projectRules)
	for _, pattern := range listEnvFiles(repo) {
		call := permissions.NewCall("Read", repo.Abs(strings.ReplaceAll(pattern, "*", "test")))
		if policy.Decide(call).Effect == permissions.Allow {
			deny = append(deny, "Read("+pattern+")")
		}
	}
	return deny
}

func allowsGitPush(skill *skills.Skill) bool {
	return slices.ContainsFunc(skill.AllowRules, func(rule *permissions.Rule) bool {
		return strings.HasPrefix(rule.Content, "git push") || rule.Content == "git *" || rule.Content == "git:*"
	})
}

// listAllowRules allows each build or check command exactly: with a wildcard, "make test" would allow any other target.
func listAllowRules(stacks []stack) (rules []string) {
	for _, s := range stacks {
		for kind := build; kind <= typeCheck; kind++ {
			if rule := "Bash(" + s.findCommand(kind) + ")"; s.findCommand(kind) != "" && !slices.Contains(rules, rule) {
				rules = append(rules, rule)
			}
		}
	}
	return rules
}

// listEnvFiles returns the conventional env files, and any other untracked one at the root.
// ".env.*" would include .env.example, and a "!" rule for that could override one of the project's deny rules.
func listEnvFiles(repo *vfs.Repo) []string {
	names := []string{".env", ".env.local", ".env.*.local", ".env.production"}
	entries, _ := repo.ReadDir(repo.Root) // it has been listed
	for _, entry := range entries {
		name := entry.Name
		if strings.HasPrefix(name, ".env.") && !strings.HasSuffix(name, ".local") && !slices.Contains(names, name) &&
			hasOnlySafeChars(name) && secret.IsSecretsFile(name) && !repo.Git.IsTracked(repo.Abs(name)) {
			names = append(names, name)
		}
	}
	return names
}
