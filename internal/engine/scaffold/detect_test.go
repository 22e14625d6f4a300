package scaffold

import (
	"strings"
	"testing"

	"ccfg/core/git"
	"ccfg/core/source"
	"ccfg/core/vfs"
)

func detectCommands(t *testing.T, texts map[string]string, encode func(string) string) string {
	root := vfs.NewTree(vfs.Disk{}).Resolve(vfs.FromOS(t.TempDir()))
	overlay := vfs.Overlay{FS: vfs.Disk{}, Files: map[string]*vfs.Content{}}
	for name, text := range texts {
		overlay.Files[root+"/"+name] = &vfs.Content{Data: []byte(encode(text)), Mode: 0o644}
	}
	repo, err := git.ListFiles(vfs.NewTree(overlay), root)
	if err != nil {
		t.Fatal(err)
	}
	stacks, err := detectStacks(repo)
	if err != nil {
		t.Fatal(err)
	}
	var lines []string
	for _, s := range stacks {
		for _, c := range s.commands {
			lines = append(lines, strings.TrimPrefix(s.dir+": "+c.line, ": "))
		}
	}
	return strings.Join(lines, "; ")
}

func TestDetectCommands(t *testing.T) {
	const scripts = `{"scripts": {"build": "tsc", "test": "vitest", "deploy": "ship"}}`
	type texts = map[string]string
	for _, c := range []struct {
		files texts
		want  string
	}{
		{texts{"main.c": ""}, ""},
		{texts{"package.json": scripts}, "npm run build; npm test"},
		{texts{"package.json": scripts, "bun.lock": ""}, "bun run build; bun run test; bun install"},
		{texts{"package.json": `{"packageManager": "yarn@4.1.0", "scripts": {"type-check": "tsc"}}`,
			"package-lock.json": ""}, "yarn run type-check; yarn install"},
		{texts{"package.json": `{"scripts": {"test": "echo \"Error: no test specified\" && exit 1", "lint": 1}}`}, ""},
		{texts{"web/package.json": scripts, "web/pnpm-lock.yaml": "", "examples/package.json": scripts,
			"a b/go.mod": ""}, "web: pnpm run build; web: pnpm test; web: pnpm install"},
		{texts{"Makefile": "build test: a \\\n b # x=1\n\tlint: x\ncheck := 1\n.PHONY: fmt\nformat: X=1\ndefine " +
			"T\ntypecheck:\nendef\n"}, "make build; make test"},
		{texts{"go.mod": "module a\n"}, "go build ./...; go test ./...; go vet ./..."},
		{texts{"go.work": "go 1.22\nuse (\n\t./a // one\n\t\"./b\"\n)\nreplace x => ./c\n"},
			"go build ./a/... ./b/...; go test ./a/... ./b/...; go vet ./a/... ./b/..."},
		{texts{"Cargo.toml": "[package]\n# [workspace]\n"}, "cargo build; cargo test; cargo fmt"},
		{texts{"Cargo.toml": "[workspace]\n[workspace.lints.clippy]\n"},
			"cargo build --workspace; cargo test --workspace; cargo fmt; cargo clippy --workspace"},
		{texts{"pyproject.toml": "[project]\nkeywords = [\"pytest\"]\ndependencies = [\"ruffle\"] # \"mypy\"\n"}, ""},
		{texts{"pyproject.toml": "[dependency-groups]\ndev = [\n  \"pytest>=8\",\n]\n[tool.ruff.lint]\n",
			"uv.lock": ""}, "uv run pytest; uv run ruff check .; uv sync"},
		{texts{"pyproject.toml": "[tool.poetry.group.dev.dependencies]\nmypy = \"^1\"\n"},
			"poetry run mypy .; poetry install"},
		{texts{"pyproject.toml": "[project.optional-dependencies]\nci = [\"pytest-cov\", \"ruff\"]\n", "uv.lock": ""},
			"uv run pytest; uv run ruff check .; uv sync --extra ci"},
		{texts{"requirements.txt": "flask\n", "requirements-dev.txt": "pytest==8.1\n# ruff\n"},
			"pytest; pip install -r requirements.txt -r requirements-dev.txt"},
		{texts{"setup.cfg": "[tool:pytest]\n[flake8]\n"}, "pytest; flake8"},
		{texts{"Pipfile": "[packages]\ndjango = \"*\"\n", "manage.py": "import django\n"},
			"pipenv run python manage.py test; pipenv install --dev"},
		{texts{"pom.xml": "", "mvnw": "", "core/pom.xml": ""}, "./mvnw compile; ./mvnw test"},
		{texts{"android/settings.gradle.kts": ""}, "android: gradle assemble; android: gradle test"},
		{texts{"Gemfile": "group :test do\n  gem 'rspec-rails'\nend\n# gem \"rubocop\"\n"},
			"bundle exec rspec; bundle install"},
		{texts{"Gemfile": "gem \"rubocop\", require: false\n", "bin/rails": "", "test/test_helper.rb": ""},
			"bin/rails test; bundle exec rubocop; bundle install"},
		{texts{"Gemfile": "gem 'jekyll'\n"}, ""},
		{texts{"Shop.sln": "", "Api/Api.csproj": ""}, "dotnet build; dotnet test; dotnet format"},
		{texts{"Shop.sln": "", "Tools.sln": ""}, ""},
		{texts{"Makefile": "all: app\n"}, "make all"},
		{texts{"Makefile": "all: app install\n"}, ""},
		{texts{"package.json": "{}", "bun.lock": "", "src/a.test.ts": ""}, "bun install; bun test"},
		{texts{"package.json": "{}", "pnpm-workspace.yaml": "packages: [apps/*]\n", "apps/web/package.json": scripts},
			"pnpm install; pnpm -r run build; pnpm -r run test"},
		{texts{"package.json": `{"workspaces": ["apps/*"]}`, "apps/web/package.json": `{"scripts": {"test": "x"}}`,
			"demo/package.json": scripts}, "npm run test --workspaces --if-present"},
	} {
		for _, save := range []func(string) string{strings.Clone, func(text string) string {
			return source.BOM + strings.ReplaceAll(text, "\n", "\r\n")
		}} {
			if got := detectCommands(t, c.files, save); got != c.want {
				t.Errorf("%q:\n got %s\nwant %s", c.files, got, c.want)
			}
		}
	}
}
