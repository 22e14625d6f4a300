package main

import (
	"cmp"
	"debug/buildinfo"
	"errors"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// benchmarkJob is a command to time.
type benchmarkJob struct {
	name      string
	args, env []string
	// editedFile is the file to edit, if the command is a language server.
	editedFile string
}

// The jobs of other programs.
const (
	gitListing   = "git ls-files -co --exclude-standard"
	gitStaged    = "git diff --cached --name-only"
	goClaudelint = "Go claudelint"
	cclint       = "cclint"
	npmLint      = "npm claude-code-lint"
)

const reviewResult = `{"type":"result","subtype":"success","is_error":false,"permission_denials":[],
"structured_output":{"findings":[
{"file":"a.js","line":9,"severity":"warning","category":"correctness",
"message":"An empty list divides by zero.","suggestion":null}]}}`

// prepareJobs edits one instruction file, and returns the ccfg and git commands to time.
func (box *sandbox) prepareJobs(ccfgPath string) ([]benchmarkJob, error) {
	code, instructions, err := box.selectSampleFiles()
	if err != nil {
		return nil, err
	}
	editEnv, editErr := box.stageEditAndGetIndexEnv("edit", code)
	addEnv, addErr := box.stageEditAndGetIndexEnv("add", path.Join(path.Dir(code), "added"+path.Ext(code)))
	instructionsEnv, instructionsErr := box.stageEditAndGetIndexEnv("instructions", instructions)
	addedTree, treeErr := box.runGit(addEnv, "", "write-tree")
	result := filepath.Join(box.dir, "result.json")
	err = cmp.Or(editErr, addErr, instructionsErr, treeErr,
		writeFile(result, reviewResult),
		writeFile(filepath.Join(box.repo, instructions), box.readFileWithExtraLine(instructions)))

	newJob := func(name string, more ...string) benchmarkJob {
		return benchmarkJob{name: name, args: slices.Concat([]string{ccfgPath}, strings.Fields(name), more)}
	}
	newStagedJob := func(change string, env []string) benchmarkJob {
		return benchmarkJob{name: "lint --staged, " + change, args: []string{ccfgPath, "lint", "--staged"}, env: env}
	}
	return []benchmarkJob{
		{name: gitListing, args: strings.Fields(gitListing)},
		{name: gitStaged, args: strings.Fields(gitStaged), env: editEnv},
		newJob("version"),
		{name: "explain FILE", args: []string{ccfgPath, "explain", code}},
		newJob("explain"),
		newJob("can", "Bash(git status && npm test)"),
		newJob("lint"),
		newJob("lint --format json"),
		newJob("lint --format sarif"),
		newJob("lint --format github"),
		newJob("lint --diff"),
		newStagedJob("code edited", editEnv),
		newStagedJob("file added", addEnv),
		newStagedJob("instructions edited", instructionsEnv),
		newJob("checks"),
		newJob("init --dry-run"),
		newJob("new rule --dry-run", "bench", "--paths", "**/*"+path.Ext(code), "-d", "Keep it short."),
		newJob("map"),
		newJob("map --format html"),
		newJob("diff HEAD"),
		{name: "diff REV REV, file added", args: []string{ccfgPath, "diff", "HEAD", addedTree}},
		newJob("review gate", result),
		{name: "lsp, after an edit", args: []string{ccfgPath, "lsp"}, editedFile: instructions},
	}, err
}

// selectSampleFiles returns a source file from the middle of the listing, and the root instruction file.
func (box *sandbox) selectSampleFiles() (sourcePath, instructionsPath string, err error) {
	listing, err := box.runGit(nil, "", "ls-files", "--stage", "-z")
	var names []string
	for entry := range strings.SplitSeq(listing, "\x00") {
		if _, name, _ := strings.Cut(entry, "\t"); strings.HasPrefix(entry, "100") {
			names = append(names, name)
		}
	}
	instructionsPath = "CLAUDE.local.md"
	for _, name := range []string{"AGENTS.md", ".claude/CLAUDE.md", "CLAUDE.md"} {
		if slices.Contains(names, name) {
			instructionsPath = name
		}
	}
	names = slices.DeleteFunc(names, func(name string) bool {
		return name[0] == '.' || strings.Contains(name, "/.") ||
			slices.Contains([]string{"", ".md", ".json"}, path.Ext(name))
	})
	if len(names) == 0 {
		return "", "", cmp.Or(err, errors.New("the repository has no source file"))
	}
	return names[len(names)/2], instructionsPath, nil
}

// findPeerLinters searches all of dirs, because two peers install a program with the same name.
func findPeerLinters(dirs []string) (peers []benchmarkJob) {
	for _, dir := range dirs {
		for _, name := range []string{"claudelint", "cclint"} {
			program, err := exec.LookPath(filepath.Join(dir, name))
			if err != nil || !filepath.IsAbs(program) {
				continue
			}
			peer, known := identifyPeerLinter(program)
			if known && !slices.ContainsFunc(peers, func(other benchmarkJob) bool { return other.name == peer.name }) {
				peers = append(peers, peer)
			}
		}
	}
	return peers
}

// identifyPeerLinter determines which peer program is, without running it.
func identifyPeerLinter(program string) (benchmarkJob, bool) {
	origin, _ := filepath.EvalSymlinks(program)
	if build, err := buildinfo.ReadFile(program); err == nil {
		origin = build.Path
	}
	switch origin = filepath.ToSlash(origin); {
	case strings.HasPrefix(origin, "github.com/donaldgifford/claudelint"):
		return benchmarkJob{name: goClaudelint, args: []string{program, "run", "--format", "json", "."}}, true
	case strings.HasPrefix(origin, "github.com/dotcommander/cclint"):
		return benchmarkJob{name: cclint, args: []string{program, "--root", "."}}, true
	case strings.Contains(origin, "/node_modules/claude-code-lint/"):
		return benchmarkJob{name: npmLint, args: []string{program, "check-all", "--no-cache", "--no-config"}}, true
	}
	return benchmarkJob{}, false
}
