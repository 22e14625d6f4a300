package scaffold

import (
	"slices"
	"strings"
)

func detectRubyStack(f projectDir) (s stack, _ error) {
	switch {
	case f.hasFile(".rspec") || f.hasGem("rspec"):
		s.commands = []command{{test, "bundle exec rspec"}}
	case f.hasFile("bin/rails") && f.hasFile("test/test_helper.rb"):
		s.commands = []command{{test, "bin/rails test"}}
	}
	if f.hasGem("rubocop") {
		s.commands = append(s.commands, command{lintCode, "bundle exec rubocop"})
	}
	if s.commands != nil { // a Gemfile alone is often only for Jekyll or fastlane
		s.commands = append(s.commands, command{install, "bundle install"})
	}
	s.rules = []ruleTemplate{
		{"ruby", []string{"**/*.rb"}, listLintGuidelines(s)},
		{"ruby-tests", []string{"**/*_spec.rb", "**/*_test.rb"}, listTestGuidelines(s)},
	}
	return s, nil
}

// hasGem reports whether the Gemfile requires the gem name, or a plugin that depends on it.
func (f projectDir) hasGem(name string) bool {
	return slices.ContainsFunc(strings.Split(f.readText("Gemfile"), "\n"), func(line string) bool {
		rest, isGem := strings.CutPrefix(strings.TrimSpace(line), "gem ")
		gems := extractQuotedStrings(rest)
		return isGem && gems != nil && strings.HasPrefix(gems[0]+"-", name+"-")
	})
}
