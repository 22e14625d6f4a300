package scaffold

import (
	"slices"
	"strings"

	"ccfg/core/sliceutil"
)

var pythonManifests = []string{"pyproject.toml", "requirements.txt", "setup.py", "setup.cfg", "Pipfile"}

// requirementFiles are the usual names of the lists that pip installs from.
var requirementFiles = []string{
	"requirements.txt", "requirements-dev.txt", "requirements_dev.txt", "dev-requirements.txt", "requirements-test.txt",
}

// pythonTools are in order of preference within each kind.
var pythonTools = []command{
	{test, "pytest"}, {lintCode, "ruff check ."}, {lintCode, "flake8"}, {typeCheck, "mypy ."}, {typeCheck, "pyright"},
	{format, "black ."},
}

func detectPythonStack(f projectDir) (s stack, _ error) {
	manifest := tomlText(f.readText("pyproject.toml"))
	run, installCommand := detectPythonPackageManager(f, manifest)
	for _, tool := range pythonTools {
		name, _, _ := strings.Cut(tool.line, " ")
		extra, required := manifest.findPythonDependency(name)
		if s.findCommand(tool.kind) != "" || !required && !manifest.hasTable("tool."+name) && !usesPythonTool(f, name) {
			continue
		}
		s.commands = append(s.commands, command{tool.kind, run + tool.line})
		flag := " --extra " + extra
		if run == "uv run " && extra != "" && !strings.Contains(installCommand+" ", flag+" ") {
			installCommand += flag
		}
	}
	s.rules = []ruleTemplate{{"python", []string{"**/*.py"}, listLintGuidelines(s)}}
	if pytest := s.findCommand(test); pytest != "" {
		guidelines := []guideline{{singleTestSentence, pytest + " FILE::NAME"}}
		s.rules = append(s.rules, ruleTemplate{"python-tests", []string{"**/test_*.py", "**/*_test.py"}, guidelines})
	} else if strings.Contains(f.readText("manage.py"), "django") {
		s.commands = append(s.commands, command{test, run + "python manage.py test"})
	}
	if installCommand != "" {
		s.commands = append(s.commands, command{install, installCommand})
	}
	if run == "uv run " {
		const sentence = "This is a workspace. " +
			"Run a command for one package with %s, by the name in its pyproject.toml."
		globs := buildWorkspaceMemberGlobs(manifest.readStringArray("tool.uv.workspace", "members"))
		guidelines := []guideline{{sentence, "uv run --package PACKAGE COMMAND"}}
		s.rules = append(s.rules, ruleTemplate{"python-workspace", globs, guidelines})
	}
	return s, nil
}

// detectPythonPackageManager returns the prefix that runs a tool, and the install command. Either may be "".
func detectPythonPackageManager(f projectDir, manifest tomlText) (runPrefix, installCommand string) {
	for _, installCommand := range []string{"uv sync", "poetry install", "pdm install"} {
		if name, _, _ := strings.Cut(installCommand, " "); f.hasFile(name+".lock") || manifest.hasTable("tool."+name) {
			return name + " run ", installCommand
		}
	}
	if f.hasFile("Pipfile") {
		return "pipenv run ", "pipenv install --dev"
	}
	if lists := sliceutil.Filter(requirementFiles, f.hasFile); len(lists) > 0 {
		return "", "pip install -r " + strings.Join(lists, " -r ")
	}
	return "", ""
}

// usesPythonTool searches outside pyproject.toml for the tool name: a config file, a section or a requirement.
func usesPythonTool(f projectDir, name string) bool {
	configFiles := []string{name + ".ini", name + ".toml", "." + name, "." + name + ".toml"}
	if name == "pytest" {
		configFiles = append(configFiles, "conftest.py", "tests/conftest.py")
	}
	if slices.ContainsFunc(configFiles, f.hasFile) {
		return true
	}
	for _, file := range slices.Concat(requirementFiles, []string{"Pipfile", "setup.cfg", "tox.ini"}) {
		for table, line := range tomlText(f.readText(file)).iterateTableNameLinePairs() {
			if strings.TrimPrefix(table, "tool:") == name || listsPythonRequirement(line, name) {
				return true
			}
		}
	}
	return false
}

// listsPythonRequirement reports whether text requires the package name. A pytest plugin implies pytest.
func listsPythonRequirement(text, name string) bool {
	rest, found := strings.CutPrefix(text+" ", name)
	return found && (strings.ContainsAny(rest[:1], " <>=~![;") && !strings.Contains(rest, "= [") ||
		name == "pytest" && rest[0] == '-')
}
