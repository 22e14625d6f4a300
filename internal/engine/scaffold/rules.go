package scaffold

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"ccfg/core/check"
	"ccfg/core/source"
	"ccfg/core/vfs"
	"ccfg/rules"
	"ccfg/templates"
)

func (p *planner) buildRuleFilePath(name string) string {
	return path.Join(p.claudeDir, "rules", name+".md")
}

// addRules adds no rule if the project has its own rules, or already documents its commands.
func (p *planner) addRules(repo *vfs.Repo, stacks []stack) error {
	rulesDir := path.Join(p.claudeDir, "rules")
	entries, _ := p.tree.ReadDir(rulesDir) // it may be missing
	generated := map[string]bool{p.buildRuleFilePath(commandsRule): true}
	for _, s := range stacks {
		for _, r := range s.rules {
			generated[p.buildRuleFilePath(s.buildRuleName(r))] = true
		}
	}
	hasCustomRules := slices.ContainsFunc(entries, func(entry vfs.Entry) bool {
		return entry.Name[0] != '.' && !generated[path.Join(rulesDir, entry.Name)]
	})
	documented := p.areCommandsDocumented(stacks)
	if hasCustomRules {
		p.recordStep(Kept, rulesDir, "the project has its own rules")
	} else if documented && len(entries) == 0 {
		p.recordStep(Skipped, rulesDir, "the instructions already list the commands")
	}
	for _, s := range stacks {
		for _, r := range s.rules {
			if name := p.buildRuleFilePath(s.buildRuleName(r)); p.tree.Exists(name) {
				p.recordStep(Kept, name, "")
			} else if !hasCustomRules && !documented {
				if err := p.addRule(repo, s, r, name); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func (s stack) buildRuleName(r ruleTemplate) string { return strings.TrimPrefix(s.dir+"-"+r.name, "-") }

func (p *planner) addRule(repo *vfs.Repo, s stack, r ruleTemplate, name string) error {
	body := s.renderGuidelines(r.guidelines)
	if body == "" {
		return nil
	}
	var globs []string
	for _, glob := range r.globs {
		// A leading slash prevents "docs/**" from matching at every depth.
		glob = strings.TrimPrefix(path.Join("/", s.dir, glob), "/")
		if strings.Count(glob, "/") == 1 && glob[0] != '*' {
			glob = "/" + glob
		}
		if matchesAnyFile(repo, glob) {
			globs = append(globs, glob)
		}
	}
	if len(globs) == 0 {
		return nil
	}
	return p.createFile(name, renderRule(body, globs), strings.Join(globs, ", "))
}

func renderRule(body string, globs []string) string {
	return templates.RenderMarkdown(body, templates.NewListField("paths", globs))
}

// renderGuidelines returns a list item for each sentence that has a command.
func (s stack) renderGuidelines(guidelines []guideline) (body string) {
	var commands []string
	for i, item := range guidelines {
		if item.command != "" {
			commands = append(commands, "`"+item.command+"`")
		}
		if last := i == len(guidelines)-1 || guidelines[i+1].sentence != item.sentence; last && commands != nil {
			body += "- " + fmt.Sprintf(item.sentence, check.FormatList(commands, "and")+s.formatSubdirectorySuffix()) +
				"\n"
			commands = nil
		}
	}
	return body
}

func compileGlobs(globs ...string) *rules.Paths {
	return rules.ParsePaths(source.NewFile("", []byte(renderRule("", globs))))
}

// matchesAnyFile tests only the files that have the literal suffix of glob, for speed.
func matchesAnyFile(repo *vfs.Repo, glob string) bool {
	paths, suffix := compileGlobs(glob), glob[strings.LastIndexAny(glob, "*]")+1:]
	return slices.ContainsFunc(repo.Paths, func(relative string) bool {
		return strings.HasSuffix(relative, suffix) && paths.FindMatchingPattern(relative) != nil
	})
}
