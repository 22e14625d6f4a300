package review

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"ccfg/core/document"
	"ccfg/core/source"
	"ccfg/core/vfs"
)

// readWorkflow adds the shell steps of a workflow or composite action to p.
func (p *pipeline) readWorkflow(repo *vfs.Repo, file *source.File) {
	workflow, err := document.ParseYAML(file.FullSpan())
	if err != nil {
		// Other YAML files that are passed explicitly may be templates.
		if isScannedPath(vfs.Rel(repo.Root, file.Path)) {
			p.recordUncheckedReason(err.At, "the workflow has "+err.Message, true)
		}
		return
	}
	jobs := []*document.Value{workflow.Get("runs")}
	for member := range workflow.Get("jobs").EffectiveMembers() {
		jobs = append(jobs, member.Value)
	}
	for _, node := range jobs {
		j := job{pipeline: p, root: repo.Root, workflow: workflow, node: node, checkouts: map[string]checkout{}}
		for _, node := range node.Get("steps").List() {
			if strings.HasPrefix(node.Get("uses").Str(), "actions/checkout@") {
				j.recordCheckout(node)
			} else if s := j.parseRunStep(node); s != nil {
				p.steps = append(p.steps, s)
			}
		}
	}
}

// job tracks what the steps of a job have checked out so far.
type job struct {
	pipeline       *pipeline
	root           string
	workflow, node *document.Value
	// checkouts is keyed by directory, relative to the workspace.
	checkouts map[string]checkout
}

type checkout struct {
	isOtherRepository bool
	// pullRequestAt is the checkout step, if it checks out a pull request.
	pullRequestAt source.Span
}

func (j job) recordCheckout(stepNode *document.Value) {
	ref, repository := stepNode.Get("with", "ref").Str(), stepNode.Get("with", "repository").Str()
	c := checkout{isOtherRepository: repository != "" && !strings.Contains(repository, "github.")}
	usesEventRef := ref == "" || strings.Contains(ref, "github.sha") || strings.Contains(ref, "github.ref")
	namesPullRequest := slices.ContainsFunc([]string{".head.", ".head_", "merge_commit_sha", "refs/pull/"},
		func(part string) bool { return strings.Contains(ref, part) })
	if !c.isOtherRepository && (namesPullRequest || usesEventRef && j.isTriggeredBy("pull_request")) {
		c.pullRequestAt = stepNode.Get("uses").Span
	}
	j.checkouts[path.Clean(stepNode.Get("with", "path").Str())] = c
}

func (j job) isTriggeredBy(event string) bool {
	on := j.workflow.Get("on")
	return on.Get(event) != nil ||
		slices.ContainsFunc(on.ItemsOrSelf(), func(item *document.Value) bool { return item.Str() == event })
}

// lookupRunSetting returns key from stepNode, or the default of its job or workflow.
func (j job) lookupRunSetting(stepNode *document.Value, key string) string {
	return cmp.Or(stepNode.Get(key), j.node.Get("defaults", "run", key), j.workflow.Get("defaults", "run", key)).Str()
}

func (j job) usesPOSIXShell(stepNode *document.Value) bool {
	name, _, _ := strings.Cut(j.lookupRunSetting(stepNode, "shell"), " ")
	return name == "bash" || name == "sh" || name == "" && !strings.HasPrefix(j.node.Get("runs-on").Str(), "windows")
}

func (j job) parseRunStep(stepNode *document.Value) *step {
	run := stepNode.Get("run")
	if !run.Is(document.String) || !j.usesPOSIXShell(stepNode) {
		return nil
	}
	embedding := newYAMLScalarText(run)
	script := j.pipeline.parseShell(maskActionsExpressions(run.Text), embedding.File, embedding)
	if script == nil {
		return nil
	}
	s := &step{Script: script, id: stepNode.Get("id").Str(), text: embedding.File, embedding: embedding}
	s.env = []*document.Value{stepNode.Get("env"), j.node.Get("env"), j.workflow.Get("env")}
	dir := path.Clean(j.lookupRunSetting(stepNode, "working-directory"))
	for _, command := range script.Commands {
		words := command.Words
		if command.Name() == "gh" && len(words) > 2 && words[1].Value == "pr" && words[2].Value == "checkout" {
			j.checkouts[dir] = checkout{pullRequestAt: embedding.mapSpanToFile(s.mapRangeToSourceSpan(command.Range))}
		}
	}
	j.resolveStepDir(s, dir)
	return s
}

// resolveStepDir sets s.dirs and s.pullRequestCheckout from the checkout that contains dir.
func (j job) resolveStepDir(s *step, dir string) {
	if strings.Contains(dir, "$") || path.IsAbs(dir) || strings.HasPrefix(dir, "..") {
		return
	}
	if len(j.checkouts) == 0 {
		s.dirs = []string{path.Join(j.root, dir)}
	}
	for _, ancestor := range slices.Backward(vfs.ListPathsBetween("/", path.Join("/", dir))) {
		if c, found := j.checkouts[path.Clean("."+ancestor)]; found {
			if s.pullRequestCheckout = c.pullRequestAt; !c.isOtherRepository && len(j.checkouts) == 1 {
				s.dirs = []string{path.Join(j.root, vfs.Rel(ancestor, path.Join("/", dir)))}
			}
			return
		}
	}
}

// newYAMLScalarText returns the content of a YAML string, excluding the header line of a block scalar.
func newYAMLScalarText(value *document.Value) *embeddedText {
	host := value.Span
	if raw := host.Text(); strings.HasPrefix(raw, "|") || strings.HasPrefix(raw, ">") {
		host.Start += max(strings.IndexByte(raw, '\n'), 0)
	}
	return newEmbeddedText(value.Text, host, nil)
}

// maskActionsExpressions turns each ${{ expression }} into a shell variable of the same length.
func maskActionsExpressions(script string) string {
	masked := []byte(script)
	for at := 0; ; {
		before, rest, _ := strings.Cut(script[at:], "${{")
		expression, _, closed := strings.Cut(rest, "}}")
		if !closed {
			return string(masked)
		}
		start := at + len(before) + len("${")
		at = start + len("{") + len(expression) + len("}")
		for i := start; i < at; i++ {
			if !isIdentifierByte(masked[i]) {
				masked[i] = '_'
			}
		}
	}
}

func isIdentifierByte(b byte) bool {
	return b == '_' || '0' <= b && b <= '9' || 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z'
}
