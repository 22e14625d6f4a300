// Package scaffold plans what `ccfg init` and `ccfg new` write. It does not write to disk.
//
// PlanInit, PlanDefinition, PlanHook and PlanServer each fill a planner, and lintPlannedChanges lints the result.
// detect.go finds a repository's commands in its manifests.
package scaffold

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"ccfg/core/check"
	"ccfg/core/claude"
	"ccfg/core/git"
	"ccfg/core/source"
	"ccfg/core/vfs"
	"ccfg/internal/engine/changeset"
	"ccfg/internal/engine/lint"
	"ccfg/internal/engine/project"
	"ccfg/templates"
)

// Action is what a plan does with a file.
type Action string

// The actions. A file is Skipped if it is missing and is not created.
const (
	Created Action = "created"
	Changed Action = "changed"
	Kept    Action = "kept"
	Skipped Action = "skipped"
)

// Step is the action for one file.
type Step struct {
	Action     Action
	Path, Note string
}

// Result is a plan and its description.
type Result struct {
	*changeset.Plan
	Steps []Step
	// Notes tell the user what remains to be done.
	Notes []string
	// Matches is the number of files that a new rule's or skill's paths match, or nil.
	Matches *int
}

// planner builds a Result for a repository, or for the user's configuration directory.
type planner struct {
	Result
	// tree includes the files that a sparse checkout omits, and disk does not.
	tree, disk *vfs.Tree
	// skipsOmitted records a write to an omitted file as Skipped instead of failing.
	skipsOmitted bool
	// launch covers only the repository, or only the user.
	launch    *claude.Launch
	templates templates.Set
	// claudeDir receives the new files, and root is its parent.
	claudeDir, root string
	// model is the configuration before the plan, and repo the listing of the repository.
	model func() *project.Project
	repo  func() (*vfs.Repo, error)
}

func newPlanner(launch *claude.Launch, forUser bool) (*planner, error) {
	root := launch.Root()
	tree := git.Client{}.WithSparseOmittedFiles(launch.Files, root)
	config, err := lint.LoadConfig(tree, root)
	if err != nil {
		return nil, err
	}
	if dir := config.Templates; dir != "" && (!tree.IsDir(dir) || !vfs.IsWithin(root, tree.Resolve(dir))) {
		return nil, fmt.Errorf(`"templates" in .ccfg.yaml is %s, which is not a directory of this repository`,
			check.Quote(vfs.Rel(root, dir)))
	}
	p := &planner{tree: tree, disk: launch.Files, templates: templates.Set{Tree: tree, Dir: config.Templates}}
	p.launch, p.claudeDir, p.root = claude.NewRepositoryOnlyLaunch(tree, root), path.Join(root, ".claude"), root
	p.repo = sync.OnceValues(func() (*vfs.Repo, error) { return git.ListFiles(tree, root) })
	p.model = sync.OnceValue(func() *project.Project { return project.Resolve(p.launch) })
	if forUser {
		if launch.ConfigDir() == "" {
			return nil, errors.New("there is no home directory to write to")
		}
		p.claudeDir, p.root = launch.ConfigDir(), path.Dir(launch.ConfigDir())
		p.launch = launch.WithDir(p.root)
		p.launch.BoundaryDir = p.launch.Dir
	} else if userDir := launch.ConfigDir(); userDir != "" && tree.Resolve(userDir) == tree.Resolve(p.claudeDir) {
		return nil, errors.New("this directory's .claude is your user configuration; " +
			"run this in a repository, or use `ccfg new --user`")
	}
	p.Plan = changeset.NewPlan(p.disk, p.root)
	return p, nil
}

func (p *planner) isForUser() bool { return p.launch.ConfigDir() != "" }

func (p *planner) formatPath(name string) string {
	if p.isForUser() {
		return vfs.FormatPath(name, "", "", p.launch.Home)
	}
	return p.launch.FormatPath(name)
}

func (p *planner) addNote(note string) { p.Notes = append(p.Notes, note) }

func (p *planner) recordStep(action Action, name, note string) {
	if step := (Step{action, name, note}); !slices.Contains(p.Steps, step) {
		p.Steps = append(p.Steps, step)
	}
}

// findConflictingPath returns the existing path that equals name, ignoring the case of its last segment, or "".
func (p *planner) findConflictingPath(name string) string {
	if p.tree.Exists(name) {
		return name
	}
	entries, _ := p.tree.ReadDir(path.Dir(name)) // the directory may be missing
	for _, entry := range entries {
		if strings.EqualFold(entry.Name, path.Base(name)) {
			return path.Join(path.Dir(name), entry.Name)
		}
	}
	return ""
}

// createFile plans a new file, or keeps an existing one.
func (p *planner) createFile(name, text, note string) error {
	if existing := p.findConflictingPath(name); existing != "" {
		p.recordStep(Kept, existing, "")
		return nil
	}
	return p.stageWrite(Step{Created, name, note}, []byte(text))
}

func (p *planner) stageWrite(step Step, data []byte) error {
	err := p.SetContent(step.Path, data)
	if p.skipsOmitted && errors.Is(err, changeset.ErrOmitted) {
		step.Action, step.Note, err = Skipped, "not checked out", nil
	}
	p.recordStep(step.Action, step.Path, step.Note)
	return err
}

// editFile applies changes in order to the file name, which may be missing.
func (p *planner) editFile(name, note string, changes ...func(*source.File) (string, error)) error {
	if len(changes) == 0 {
		p.recordStep(Kept, name, note)
		return nil
	}
	action := Changed
	file, err := p.tree.Read(name)
	if errors.Is(err, fs.ErrNotExist) {
		action, file = Created, source.NewFile(name, nil)
	} else if err != nil {
		return fmt.Errorf("%s %w", p.formatPath(name), err)
	}
	for _, change := range changes {
		text, err := change(file)
		if err != nil {
			return p.newInvalidFileError(name, err.Error())
		}
		file = &source.File{Path: name, Text: text, Encoding: file.Encoding}
	}
	return p.stageWrite(Step{action, name, note}, file.Encoding.Encode(file.Text))
}

// appendLines returns a change for editFile that uses the file's line endings.
func appendLines(lines ...string) func(*source.File) (string, error) {
	return func(file *source.File) (string, error) {
		text := file.Text
		if text != "" && !strings.HasSuffix(text, "\n") {
			text += file.LineEnding()
		}
		return text + strings.Join(lines, file.LineEnding()) + file.LineEnding(), nil
	}
}

func (p *planner) newInvalidFileError(name, problem string) error {
	return fmt.Errorf("%s is invalid, so nothing was written: %s", p.formatPath(name), problem)
}
