package scaffold

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"ccfg/core/check"
	"ccfg/core/claude"
	"ccfg/core/parallel"
	"ccfg/core/vfs"
	"ccfg/templates"
)

// InitOptions are the options of `ccfg init`.
type InitOptions struct {
	// Presets are added to the base preset.
	Presets []string
	// InstallFrom is where the workflow of the ci-review preset gets ccfg: one of templates.InstallForms.
	InstallFrom string
}

// PlanInit plans the files that the repository of launch lacks.
func PlanInit(launch *claude.Launch, options InitOptions) (*Result, error) {
	p, err := newPlanner(launch, false)
	if err != nil {
		return nil, err
	}
	p.skipsOmitted = true
	var repo *vfs.Repo
	if parallel.Do(func() { repo, err = p.repo() }, func() { p.model() }); err != nil {
		return nil, err
	}
	stacks, err := detectStacks(repo)
	if err != nil {
		return nil, err
	}
	for _, step := range []func() error{
		func() error { return p.addInstructions(repo, stacks) },
		func() error { return p.addRules(repo, stacks) },
		func() error { return p.addPresets(options.Presets) },
		func() error { return p.addWorkflow(options) },
		func() error { return p.addPermissions(repo, stacks) },
		func() error { return p.addLocalFilesToGitignore(repo) },
	} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	p.warnAboutGitIgnoredFiles(repo)
	p.warnAboutUnignoredEnvFiles(repo)
	if p.templates.Dir != "" { // tests cover the built-in templates
		err = p.lintPlannedChanges()
	}
	return &p.Result, err
}

func (p *planner) addWorkflow(options InitOptions) error {
	if !slices.Contains(options.Presets, templates.CIReviewPreset) {
		return nil
	}
	name := path.Join(p.root, ".github/workflows/review.yml")
	if existing := p.findConflictingPath(name); existing != "" {
		note := ""
		if file, err := p.tree.Read(existing); err != nil || !strings.Contains(file.Text, "ccfg review gate") {
			note = "it is not the preset's workflow; to generate that, rename this file and run init again"
		} else if !strings.Contains(file.Text, "edited") {
			note = "it does not review a change of the base branch; to update it, rename it and run init again"
		}
		p.recordStep(Kept, existing, note)
		return nil
	}
	text, err := p.templates.RenderCIReviewWorkflow(options.InstallFrom)
	if err != nil {
		return fmt.Errorf("--install-from: %w", err)
	}
	p.addNote(`On GitHub, add the secret ANTHROPIC_API_KEY and require the check named "review".`)
	p.addNote("In a public repository, GitHub blocks pull_request_target by default. Under Settings > Actions > " +
		"Policies, add an active policy that targets only .github/workflows/review.yml and allows that event.")
	return p.createFile(name, text, "")
}

// addLocalFilesToGitignore adds the personal configuration files to .gitignore.
func (p *planner) addLocalFilesToGitignore(repo *vfs.Repo) error {
	name := repo.Abs(".gitignore")
	if _, err := repo.Read(name); err != nil && repo.Exists(name) {
		return fmt.Errorf("%s %w", p.formatPath(name), err)
	}
	present := strings.Split(projectDir{repo, ""}.readText(".gitignore"), "\n")
	missing := slices.DeleteFunc([]string{"CLAUDE.local.md", ".claude/settings.local.json"}, func(line string) bool {
		if repo.Git.IsIgnored(repo.Abs(line)) {
			return true
		} else if err := repo.Git.CheckIgnorable(repo.Abs(line)); err != nil {
			p.addNote(fmt.Sprintf("Git does not ignore %s: %v, then run init again.", line, err))
			return true
		}
		return slices.Contains(present, line) || slices.Contains(present, "!"+line)
	})
	if len(missing) == 0 {
		if repo.Exists(name) {
			p.recordStep(Kept, name, "")
		}
		return nil
	}
	return p.editFile(name, check.FormatList(missing, "and"), appendLines(missing...))
}

func (p *planner) warnAboutGitIgnoredFiles(repo *vfs.Repo) {
	var ignored []string
	for _, step := range p.Steps {
		if step.Action == Created && repo.Git.IsIgnored(step.Path) {
			ignored = append(ignored, p.formatPath(step.Path))
		}
	}
	if len(ignored) > 0 {
		p.addNote("Git ignores these new files, so they will not be shared: " + check.FormatList(ignored, "and") + ".")
	}
}

// warnAboutUnignoredEnvFiles names the env files that the next "git add -A" would stage with the new files.
func (p *planner) warnAboutUnignoredEnvFiles(repo *vfs.Repo) {
	exposed := slices.DeleteFunc(listEnvFiles(repo), func(name string) bool {
		name = repo.Abs(name)
		return !repo.IsFile(name) || repo.Git.IsIgnored(name) || repo.Git.IsTracked(name)
	})
	if len(exposed) > 0 {
		names := check.FormatList(exposed, "and")
		p.addNote("Git does not ignore " + names + ". Add any file with secrets to .gitignore.")
	}
}
