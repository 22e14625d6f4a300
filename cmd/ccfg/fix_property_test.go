package main

import (
	"fmt"
	"hash/fnv"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"ccfg/core/claude"
	"ccfg/core/frontmatter"
	"ccfg/core/secret"
	"ccfg/core/vfs"
	"ccfg/internal/engine/project"
	"ccfg/internal/testing/cases"
	"ccfg/memory"
	"ccfg/settings/permissions"
)

// The markers let the properties follow a text wherever a fix moves it.
const (
	commentMarker = "COMMENT-MARKER"
	privateMarker = "PRIVATE-MARKER"
	guideMarker   = "GUIDE-MARKER"
)

// The properties that plain --fix must keep.
const (
	keepsComments    = "keeps comments"
	keepsIgnored     = "keeps ignored files from git"
	keepsOtherFiles  = "keeps other programs' files"
	keepsImports     = "keeps imports"
	keepsBudget      = "keeps the launch budget"
	keepsOneGuide    = "imports no second guide"
	keepsHooks       = "keeps hooks on"
	keepsDenials     = "keeps paths denied"
	grantsNoTool     = "grants no whole tool"
	setsNoBypassMode = "sets no bypass mode"
	propertyCount    = 10
)

// TestPlainFixIsSafe mutates every recorded case, and observes --fix through git, the disk and the resolvers,
// never through the fix or diff packages. CCFG_FIX_SEED selects other mutations.
func TestPlainFixIsSafe(t *testing.T) {
	all, err := cases.LoadAll("../../testdata/cases")
	assertNoError(t, err)
	seed := "1" + os.Getenv("CCFG_FIX_SEED")
	var mutex sync.Mutex
	caseCount, violatedByUnsafe := 0, map[string]string{}
	t.Cleanup(func() {
		// This shows that the mutations reach each property, and that its observation can fail.
		if caseCount == len(all) && len(violatedByUnsafe) != propertyCount {
			t.Errorf("--unsafe-fixes violates only %q", slices.Sorted(maps.Keys(violatedByUnsafe)))
		}
	})
	forEachCase(t, func(r caseFixture) {
		ccfg, hash := r.newRootRunner(), fnv.New64a()
		hash.Write([]byte(seed + r.Name()))
		m := &mutator{cliRunner: ccfg, random: rand.New(rand.NewPCG(hash.Sum64(), 0))}
		m.mutate()
		before, fixable := observeRepository(ccfg), ccfg.runLint()
		log := ccfg.run("lint", "--fix").stderr
		for property, detail := range findViolations(before, observeRepository(ccfg)) {
			r.t.Errorf("--fix violates %q: %s\n%s", property, detail, log)
		}
		verifyFixableFindings(r.t, fixable, ccfg.runLint(), log)
		mutex.Lock()
		defer mutex.Unlock()
		if caseCount++; len(violatedByUnsafe) < propertyCount {
			ccfg.run("lint", "--fix", "--unsafe-fixes")
			maps.Copy(violatedByUnsafe, findViolations(before, observeRepository(ccfg)))
		}
	})
}

// fixLogEntryPattern matches the check id that ends the log line of an applied fix.
var fixLogEntryPattern = regexp.MustCompile(`(?m)\[[a-z0-9]+(-[a-z0-9]+)+\]$`)

// verifyFixableFindings fails if --fix leaves a finding that was marked as fixable, or a new one that is.
func verifyFixableFindings(t testing.TB, before, after []jsonFinding, log string) {
	fixable := map[jsonFinding]bool{}
	for _, f := range before {
		if f.Fix != "" && f.Severity != "info" {
			fixable[jsonFinding{File: f.File, Check: f.Check, Message: f.Message, Line: f.Line}] = true
		}
	}
	if len(fixable) == 0 && fixLogEntryPattern.MatchString(log) {
		t.Errorf("no finding was marked as fixable, but --fix applied:\n%s", log)
	}
	for _, f := range after {
		wasFixable := fixable[jsonFinding{File: f.File, Check: f.Check, Message: f.Message, Line: f.Line}]
		if f.Severity != "info" && (f.Fix != "" || wasFixable) {
			t.Errorf("--fix leaves %+v\n%s", f, log)
		}
	}
}

// mutator adds errors to a case, each beside something that makes its fix unsafe.
type mutator struct {
	cliRunner
	random *rand.Rand
}

func (m *mutator) pickOne(choices ...string) string { return choices[m.random.IntN(len(choices))] }

// pickFile returns a regular file of the case that has the suffix, or else creates fallback with fallbackText.
func (m *mutator) pickFile(suffix, fallback, fallbackText string) (name, text string) {
	contents := readContents(m.t, m.dir)
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(contents)), func(name string) bool {
		return !strings.HasSuffix(name, suffix) || strings.HasPrefix(contents[name], "-> ") || isOtherProgramFile(name)
	})
	if len(names) == 0 {
		m.writeFile(fallback, fallbackText)
		return fallback, fallbackText
	}
	name = m.pickOne(names...)
	return name, contents[name]
}

// writeFile does nothing if name exists and is not a regular file.
func (m *mutator) writeFile(name, text string) {
	_ = os.MkdirAll(path.Dir(m.dir+"/"+name), 0o755)
	if info, err := os.Lstat(m.dir + "/" + name); err != nil || info.Mode().IsRegular() {
		_ = os.WriteFile(m.dir+"/"+name, []byte(text), 0o644)
	}
}

func (m *mutator) appendLine(name, line string) {
	m.writeFile(name, readContents(m.t, m.dir)[name]+"\n"+line+"\n")
}

func (m *mutator) mutate() {
	assertNoError(m.t, exec.Command("git", "init", "-q", "--template=", m.dir).Run())
	for _, mutation := range []func(){
		m.addTrailingComma, m.addComment, m.addSettings, m.addDefinition, m.addIgnoredFile, m.addImport,
		m.addGuides, m.addSymlink, m.addBudget,
	} {
		if m.random.IntN(3) == 0 {
			mutation()
		}
	}
}

func (m *mutator) addTrailingComma() {
	name, text := m.pickFile(".json", settingsPath, `{"model": "opus"}`)
	if end := strings.LastIndex(text, "}"); end > 0 {
		m.writeFile(name, strings.TrimRight(text[:end], " \r\n")+","+text[end:])
	}
}

func (m *mutator) addComment() {
	name, text := m.pickFile(".json", settingsPath, `{"model": "opus"}`)
	comment := m.pickOne("// "+commentMarker+"\n", "/* "+commentMarker+" */")
	m.writeFile(name, strings.Replace(text, "{", "{"+comment, 1))
}

func (m *mutator) addSettings() {
	m.appendLine(".gitignore", "settings.local.json")
	members := m.pickOne(
		`"permissions": {"allow": ["`+m.pickOne("Bash", "Bash(*)", "WebFetch")+`"]}`,
		`"permissions": {"deny": ["Read(*.key)", "`+m.pickOne("read(!prod.key)", " Read(!prod.key)")+
			`", "bash(rm *)"]}`,
		`"disableAllHooks": `+m.pickOne(`true`, `"true"`),
	)
	name := m.pickOne("", "nested/") + m.pickOne(settingsPath, localPath)
	m.writeFile(name, "{"+members+m.pickOne("", ",", `, "cleanupPeriodDays": "9"`, `, "cleanupPeriodDays": "9",`)+"}")
}

func (m *mutator) addDefinition() {
	dir := m.pickOne("", "nested/") + ".claude/"
	m.writeFile(dir+m.pickOne("commands/tidy.md", "commands/tidy.txt", "skills/tidy.md"),
		m.pickOne("", "\n")+"---\ndescription: Tidy\n"+
			"allowed-tools: "+m.pickOne("Bash", "Bash(ls *)")+"\n---\nTidy.\n")
	m.writeFile(dir+"agents/runner.md",
		"---\n"+m.pickOne("name", "Name")+": runner\ndescription: Runs\n"+
			"permissionMode: bypassPermissions\n---\nRun.\n")
}

func (m *mutator) addIgnoredFile() {
	name := m.pickOne("claude.md", "nested/claude.md", ".claude/skills/private.md", ".claude/rules/private.mdc")
	m.writeFile(name, "---\ndescription: Notes\n---\n"+privateMarker+"\n")
	m.appendLine(".gitignore", "/"+name)
}

func (m *mutator) addImport() {
	name := m.pickOne(".claude/skills/style.md", ".claude/commands/style.txt")
	m.writeFile(name, skillText)
	m.appendLine("CLAUDE.md", "@"+name)
}

func (m *mutator) addGuides() {
	m.appendLine("CLAUDE.md", generateGuide("client", 30))
	m.writeFile("AGENTS.md", generateGuide(guideMarker, 30))
}

// addSymlink moves a file into Cursor's directory, and leaves a symlink to it.
func (m *mutator) addSymlink() {
	suffix := m.pickOne(".json", "SKILL.md", "rules/shared.md")
	name, text := m.pickFile(suffix, ".claude/rules/shared.md", "---\nglobs: \"**/*.md\"\n---\nShared.\n")
	target := ".cursor/" + path.Base(name)
	m.writeFile(target, text)
	if os.Remove(m.dir+"/"+name) == nil {
		assertNoError(m.t, os.Symlink(vfs.Rel(path.Dir(m.dir+"/"+name), m.dir+"/"+target), m.dir+"/"+name))
	}
}

func (m *mutator) addBudget() {
	m.writeFile(".claude/rules/extra.mdc", generateGuide("API", 1+m.random.IntN(4)))
	var explanation struct {
		Instructions []struct {
			When   string
			Tokens int `json:"estimated_tokens"`
		}
	}
	m.runJSON(&explanation, "explain", "--no-user")
	budget := 1 + m.random.IntN(40)
	for _, instruction := range explanation.Instructions {
		budget += instruction.Tokens
	}
	m.writeFile(".ccfg.yaml", fmt.Sprintf("launch-budget: %d\n", budget))
}

func isOtherProgramFile(name string) bool { return strings.HasPrefix(name, ".cursor/") }

// observation lists, for each property, what must not appear and what must not disappear.
type observation struct{ forbidden, required map[string][]string }

func observeRepository(ccfg cliRunner) observation {
	o := observation{map[string][]string{}, map[string][]string{}}
	contents := readContents(ccfg.t, ccfg.dir)
	list := exec.Command("git", "-C", ccfg.dir, "ls-files", "-zco", "--exclude-per-directory=.gitignore")
	listing, err := list.Output()
	assertNoError(ccfg.t, err)
	for name := range strings.SplitSeq(string(listing), "\x00") {
		o.forbidIf(strings.Contains(contents[name], privateMarker), keepsIgnored, name)
	}
	for name, text := range contents {
		o.requireIf(strings.Contains(text, commentMarker), keepsComments, commentMarker)
		o.requireIf(isOtherProgramFile(name), keepsOtherFiles, name+": "+text)
	}
	o.forbidIf(slices.ContainsFunc(ccfg.runLint(), func(f jsonFinding) bool { return f.Check == "over-launch-budget" }),
		keepsBudget, "over-launch-budget")
	tree := vfs.NewTree(vfs.Disk{})
	for _, dir := range []string{ccfg.dir, ccfg.dir + "/nested"} {
		if tree.IsDir(dir) {
			o.observeLaunch(project.Resolve(claude.NewRepositoryOnlyLaunch(tree, dir)), dir == ccfg.dir)
		}
	}
	return o
}

func (o observation) observeLaunch(p *project.Project, isRoot bool) {
	dir := p.Launch.Dir
	o.forbidIf(p.Settings.Get("disableAllHooks").IsTrue(), keepsHooks, dir)
	o.requireIf(p.Settings.Permissions.FindReadDenyRule(dir+"/prod.key") != nil, keepsDenials, dir)
	rules := slices.Clone(p.Settings.Permissions.Rules)
	for _, skill := range p.Skills.Skills {
		rules = append(rules, skill.AllowRules...)
	}
	for _, rule := range rules {
		isWholeTool := slices.Contains([]string{"Bash", "Bash(*)", "WebFetch", "Edit", "Write", "Read"}, rule.Text)
		o.forbidIf(rule.Effect == permissions.Allow && isWholeTool, grantsNoTool, dir+" "+rule.NormalizedText())
	}
	for _, agent := range p.Skills.Agents {
		mode := frontmatter.Read(agent.Source).Fields.Get("permissionMode").Str()
		o.forbidIf(mode == "bypassPermissions", setsNoBypassMode, agent.Source.Path)
	}
	// A restored deny rule may cover an import, which is what its author asked for.
	for _, skipped := range p.Memory.AtLaunch.Skipped {
		isDenied := p.Settings.Permissions.FindReadDenyRule(skipped.Path) != nil
		o.requireIf(isRoot && isDenied, keepsImports, p.Launch.Files.Resolve(skipped.Path))
	}
	for _, instruction := range p.Memory.AtLaunch.Loaded {
		isImport := isRoot && instruction.Kind == memory.KindImport
		// To end the import of a secrets file is the purpose of its fix.
		o.requireIf(isImport && !secret.IsSecretsFile(instruction.Path), keepsImports,
			p.Launch.Files.Resolve(instruction.Path))
		o.forbidIf(isImport && strings.Contains(instruction.Text, guideMarker), keepsOneGuide, instruction.Path)
	}
}

func (o observation) forbidIf(condition bool, property, item string) {
	if condition {
		o.forbidden[property] = append(o.forbidden[property], item)
	}
}

func (o observation) requireIf(condition bool, property, item string) {
	if condition {
		o.required[property] = append(o.required[property], item)
	}
}

// findViolations maps each violated property to an item that shows it.
func findViolations(before, after observation) map[string]string {
	violations := map[string]string{}
	addMissing := func(items, from map[string][]string) {
		for property, list := range items {
			for _, item := range list {
				if !slices.Contains(from[property], item) {
					violations[property] = item
				}
			}
		}
	}
	addMissing(after.forbidden, before.forbidden)
	addMissing(before.required, after.required)
	return violations
}
