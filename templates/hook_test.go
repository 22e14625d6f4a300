package templates

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// hookRunner runs a hook's script in a project. The commands in its input are never executed.
type hookRunner struct {
	t            *testing.T
	script, root string
	env          []string
}

func newHookRunner(t *testing.T, template string, paths ...string) hookRunner {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("there is no sh")
	}
	t.Parallel()
	hook, err := Set{}.RenderHook(template, paths)
	if err != nil {
		t.Fatal(err)
	}
	root := filepath.Join(t.TempDir(), "my project")
	if err := os.MkdirAll(filepath.Join(root, "db/migrations"), 0o755); err != nil {
		t.Fatal(err)
	}
	return hookRunner{
		t, hook.Script, root,
		[]string{"PATH=" + os.Getenv("PATH"), "HOME=" + filepath.Dir(root), "CLAUDE_PROJECT_DIR=" + root},
	}
}

func (g hookRunner) assertStatus(status int, input string) {
	g.t.Helper()
	command := exec.Command("sh", "-c", g.script)
	command.Stdin, command.Env = strings.NewReader(input), g.env
	output, _ := command.CombinedOutput()
	if got := command.ProcessState.ExitCode(); got != status || status == 2 && len(output) == 0 ||
		strings.Contains(string(output), "could not check") {
		g.t.Errorf("%.300s: status %d, want %d: %s", input, got, status, output)
	}
}

func (g hookRunner) formatInput(key, value string) string {
	input, _ := json.Marshal(map[string]any{"hook_event_name": "PreToolUse", "cwd": g.root,
		"tool_input": map[string]string{key: value}})
	return string(input)
}

func TestDestructiveCommandsAreBlocked(t *testing.T) {
	g := newHookRunner(t, "block-destructive")
	for _, command := range []string{
		"rm -rf build", "rm -fr build", "rm -f -R build", "rm build -r", "rm --recursive --force build",
		"rm --rec build",
		"/bin/rm -rf build", `\rm -rf build`, `r"m" '-rf' build`, "rm\t-rf build", "rm \\\n -rf build", "RM -rf build",
		"ls && rm -rf build", "ls\nrm -rf build", "ls & rm -rf build", "(rm -rf build)", "{ rm -rf build; }",
		"if true; then rm -rf build; fi",
		"A=1 sudo -u root env B=2 rm -rf build", "ls | xargs -n1 rm -rf", "timeout 5 rm -rf build", "rm 2>&1 -rf build",
		">log rm -rf build",
		`sh -c "rm -rf build"`, `bash -lc 'cd x; rm -rf build'`, `eval "rm -rf build"`, "echo 'rm -rf build' | sh",
		"bash <<EOF\nls\nEOF",
		`echo "$(rm -rf build)"`, "echo `rm -rf build`", "cat <(rm -rf build)", "$(which rm) -rf build",
		"$RM -rf build",
		"cat <<EOF\nit's $(rm -rf build)\nEOF", "cat <<'EOF'\nit's\nEOF\nrm -rf build", "ls # it's\nrm -rf build",
		`echo "\"" ; rm -rf build`,
		"find . -name '*.o' -delete", "find . -exec rm {} +", "dd if=a of=/dev/example", "mkfs.ext4 disk.img",
		`psql -c "DROP TABLE users"`,
		"git push -f", "git push origin main --force", "git -C 'my dir' push --force-with-lease",
		"git push origin +main", "git push origin :old",
		"git reset --hard HEAD~1", "git -c a=b --no-pager reset -q --hard", "git clean -fdx", "git checkout -- .",
		"git restore .",
		"git branch -D old", "git branch --delete --force old", "git stash clear",
		"rm -rfP build", "rm $'-rf' build", "rm.exe -rf build", "npx rimraf build", "rm -f src/*",
		`env -S "rm -rf build"`, "fish -c 'rm -rf build'",
		"cat a | sudo -u root bash", "find . -print0 | xargs -0 rm -f", `find . -ok rm {} \;`,
		"rsync -a --delete a/ b/", "terraform destroy", "dropdb shop",
		`echo ""#; rm -rf build`, `echo $'it\'s'; rm -rf build`, "cat <<\\EOF\nit's\nEOF\nrm -rf build",
		"git checkout -fq main", "git rm -rf .",
		"git submodule foreach git reset --hard", "git rebase -x 'git clean -fd' main", "git worktree remove --force w",
		"git reflog expire --all",
		"rm -f .*", "fd -e log -x rm", "ls | xargs -I % sudo rm %", `python3 -c "import shutil; shutil.rmtree('a')"`,
		"cat a > /dev/sdz", "chmod -R 777 ~", "crontab -r",
		"git gc --prune=now", "git branch -f main HEAD~3", "git submodule deinit -f .", "cat a | bash -s -- x",
		`psql -c "DELETE FROM users"`,
		"mongosh --eval 'db.users.drop()'", "redis-cli -n 2 FLUSHDB", "npx prisma migrate reset", "bin/rails db:drop",
		"docker compose down -v",
		"kubectl -n a delete pods --all", "terraform -chdir=a apply -destroy", "aws s3 rb s3://a",
		"gcloud projects delete a", "npm install && rimraf a",
	} {
		g.assertStatus(2, g.formatInput("command", command))
	}
	g.assertStatus(2, `{"tool_input": {"\u0063ommand": "\u0072m -rf \/build"}}`)
	g.assertStatus(2,
		`{"tool_input": {"description": "\"command\": \"ls\" \\", `+
			`"command": "rm -rf build", "more": {"command": "ls"}}}`)
}

func TestHarmlessCommandsPass(t *testing.T) {
	g := newHookRunner(t, "block-destructive")
	for _, command := range []string{
		"", "ls -R", "rm a.txt", "rm -f a.txt; ls -r", "rm my-rf", "grep -r rm .", "grep 'rm -rf' -r .",
		"echo rm -rf build", "ls # rm -rf build",
		"git push -u origin feature-d", "git push --follow-tags", "git push origin a:b", "git reset HEAD a",
		"git clean -nd", "git checkout -b fix",
		"git restore --staged a", "git branch -d merged", "git rm -r --cached a",
		`git commit -m "do not git reset --hard"`, "docker rm -f web", "pnpm rm -r left",
		"git commit -m \"$(cat <<'EOF'\nDon't (ever)\nrm -rf build\nEOF\n)\"", "cat > a.sh <<EOF\nrm -rf build\nEOF",
		"sh build.sh", "$CC -Werror a.c",
		"$PYTHON -m pip install -r a.txt", "git checkout main --", "git clean --help", "rm *.o",
		"rsync -an --delete a/ b/", "ls | xargs grep rm", "# rm -rf build",
		"npm install -D rimraf", "command -v rimraf", "dropdb --help", "git push --dry-run --force",
		"git branch -M main", "git branch --format=x", "git remote prune origin",
		`psql -c "DELETE FROM users WHERE id = 1"`, "python3 -m pytest -k rmtree", "chmod -R u+w build",
		"docker compose down", "docker run -v a:b img",
		"kubectl delete pod web", "terraform plan -destroy", "aws sqs delete-message",
		"dd if=a of=/dev/null", "echo 'unclosed", "echo $(", "echo \\", "(ls", "echo `", "echo é 日本 $((1 << 2))",
	} {
		g.assertStatus(0, g.formatInput("command", command))
	}
}

func TestDestructiveCommandVariantsAreBlocked(t *testing.T) {
	g := newHookRunner(t, "block-destructive")
	for command := range strings.Lines(strings.TrimSpace(readTestdata(t, "destructive-commands.txt"))) {
		g.assertStatus(2, g.formatInput("command", strings.TrimSuffix(command, "\n")))
	}
	g.assertStatus(2, g.formatInput("command", "psql <<'SQL'\nDELETE\n  FROM \"users\"\nSQL"))
}

func TestSimilarHarmlessCommandsPass(t *testing.T) {
	g := newHookRunner(t, "block-destructive")
	for command := range strings.Lines(strings.TrimSpace(readTestdata(t, "harmless-commands.txt"))) {
		g.assertStatus(0, g.formatInput("command", strings.TrimSuffix(command, "\n")))
	}
	g.assertStatus(0, g.formatInput("command", "psql <<'SQL'\nDELETE FROM \"users\"\nWHERE id = 1;\nSQL"))
	g.assertStatus(0, g.formatInput("command", "ssh db psql -c 'DELETE FROM users\nWHERE id = 1'"))
	g.assertStatus(0, g.formatInput("command", "docker"+strings.Repeat(" --option value", 200)+" volume ls"))
	g.assertStatus(0, g.formatInput("command", "gcloud"+strings.Repeat(" --option value", 200)+" sql instances list"))
}

func readTestdata(t *testing.T, name string) string {
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestProtectedPaths(t *testing.T) {
	g := newHookRunner(t, "protect-paths", "db/migrations/", "*.lock", "/.env", "gen/**/*.pb.go", "it's $(é) {{input}}")
	for link, target := range map[string]string{"short": "db/migrations", "alias": "short/new.sql", "loop": "loop"} {
		if err := os.Symlink(target, filepath.Join(g.root, link)); err != nil {
			t.Skip(err)
		}
	}
	for _, name := range []string{
		"db/migrations/1.sql", "db/migrations/new/2.sql", "a/b/yarn.lock", ".env", ".ENV", "src/../.env", ".//./.env",
		"../my project/.env", "gen/a.pb.go", "gen/x/y/a.pb.go",
		"short/1.sql", "alias", "short/../migrations/1.sql", "missing/../short/1.sql", "loop",
		".claude/worktrees/w/.env", "it's $(é) {{input}}", "a\nb", ".env ",
	} {
		g.assertStatus(2, g.formatInput("file_path", g.root+"/"+name))
		g.assertStatus(2, g.formatInput("notebook_path", name))
	}
	g.assertStatus(2, g.formatInput("file_path", "~/my project/.env"))
	for _, name := range []string{"db/migrations.md", "x/db/migrations/1.sql", "api/.env", ".env.example", "aenv",
		"lock", "gen/a.go", "db/migrations/../seed.sql", "../other/.env"} {
		g.assertStatus(0, g.formatInput("file_path", g.root+"/"+name))
	}
	large, _ := json.Marshal(strings.Repeat(`"file_path": ".env", {[\`+"\n", 40_000))
	g.assertStatus(0, `{"tool_input": {"content": `+string(large)+`, "file_path": "a.txt"}}`)
}

func TestHooksFailClosed(t *testing.T) {
	for _, template := range (Set{}).ListHookTemplates() {
		t.Run(template, func(t *testing.T) {
			g := newHookRunner(t, template)
			const validInput = `{"hook_event_name": "PreToolUse", ` +
				`"tool_input": {"command": "ls", "file_path": "a.txt"}}`
			g.assertStatus(0, validInput)
			for _, input := range []string{"", "ls", "{}", "[" + validInput + "]", validInput[:len(validInput)-1],
				validInput[:len(validInput)-4], validInput + validInput,
				`{"tool_input": {"command": ["ls"], "file_path": 1}}`} {
				g.assertStatus(2, input)
			}
			g.env[0] = "PATH=" + t.TempDir()
			g.assertStatus(2, validInput)
		})
	}
}
