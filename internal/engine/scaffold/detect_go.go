package scaffold

import (
	"path"
	"strings"
)

func detectGoStack(f projectDir) (s stack, _ error) {
	packages := "./..."
	if modules := parseGoWorkModules(f.readText("go.work")); len(modules) > 0 {
		packages = strings.Join(modules, " ")
	} else if !f.hasFile("go.mod") {
		return s, nil
	}
	s.commands = []command{
		{build, "go build " + packages}, {test, "go test " + packages}, {lintCode, "go vet " + packages},
	}
	formatting := []guideline{{"Format each file that you change with %s.", "gofmt -w FILE"}}
	s.rules = []ruleTemplate{
		{"go", []string{"**/*.go"}, append(formatting, listLintGuidelines(s)...)},
		{"go-tests", []string{"**/*_test.go"}, []guideline{{singleTestSentence, "go test ./PACKAGE -run NAME"}}},
	}
	return s, nil
}

// parseGoWorkModules returns a package pattern for each module in go.work, because "./..." does not enter modules.
func parseGoWorkModules(work string) (patterns []string) {
	inBlock := false
	for line := range strings.Lines(work) {
		line, _, _ = strings.Cut(line, "//")
		rest, isUse := strings.CutPrefix(strings.TrimSpace(line), "use")
		if isUse || inBlock {
			inBlock = (inBlock || strings.Contains(rest, "(")) && !strings.Contains(rest, ")")
			if dir := strings.Trim(rest, "()\" \t"); hasOnlySafeChars(dir) {
				patterns = append(patterns, "./"+path.Join(dir, "..."))
			}
		}
	}
	return patterns
}
