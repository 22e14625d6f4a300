package scaffold

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"ccfg/core/claude"
	"ccfg/core/vfs"
	"ccfg/memory"
)

// commandsRule replaces CLAUDE.md in a repository that has AGENTS.md files.
const commandsRule = "commands"

func (p *planner) addInstructions(repo *vfs.Repo, stacks []stack) error {
	name := repo.Abs("CLAUDE.md")
	if existing := cmp.Or(p.findConflictingPath(name),
		p.findConflictingPath(repo.Abs(".claude/CLAUDE.md"))); existing != "" {
		note := ""
		if path.Base(existing) != "CLAUDE.md" {
			note = "rename it to CLAUDE.md: it is not loaded on a case-sensitive file system"
		}
		p.recordStep(Kept, existing, note)
		return nil
	}
	commands := renderCommandSections(stacks)
	// A CLAUDE.md disables every AGENTS.md, and an import would not apply to a launch in a subdirectory. Use a rule.
	if agents := p.findLoadedAgentsFile(repo); agents != "" {
		p.recordStep(Skipped, name, "it would stop Claude Code from loading "+p.formatPath(agents))
		name = p.buildRuleFilePath(commandsRule)
		if commands != "" && !p.areCommandsDocumented(stacks) || p.tree.Exists(name) {
			return p.createFile(name, commands, "the commands, in addition to AGENTS.md")
		}
		return nil
	}
	if commands == "" {
		p.addNote("No build or test commands were found. Write yours in CLAUDE.md.")
	}
	title := path.Base(repo.Root)
	if !hasOnlySafeChars(title) {
		title = "Project"
	}
	text, err := p.templates.RenderClaudeMD(title, commands)
	if err != nil {
		return err
	}
	return p.createFile(name, strings.TrimSpace(text)+"\n", "")
}

// findLoadedAgentsFile returns the outermost AGENTS.md in or above repo that loads for lack of a CLAUDE.md, or "".
func (p *planner) findLoadedAgentsFile(repo *vfs.Repo) string {
	var found []string
	for _, dir := range vfs.ListPathsBetween("/", repo.Root) {
		found = append(found, path.Join(dir, "AGENTS.md"))
	}
	isNested := func(relative string) bool { return strings.HasSuffix(relative, "/AGENTS.md") }
	for _, name := range slices.AppendSeq(found, repo.SelectPaths(isNested)) {
		if p.hasNonBlankFile(name) && !vfs.ClassifyPath(repo.Root, name).HasAny(vfs.Dependency) &&
			!p.hasNonBlankFile(path.Join(path.Dir(name), "CLAUDE.md")) {
			return name
		}
	}
	return ""
}

// hasNonBlankFile assumes that an omitted file has text, since a partial clone may lack its blob.
func (p *planner) hasNonBlankFile(name string) bool {
	file, err := p.tree.Read(name)
	return err == nil && (strings.TrimSpace(file.Text) != "" || !p.disk.Exists(name))
}

// renderCommandSections returns a Markdown section for each stack that has commands.
func renderCommandSections(stacks []stack) string {
	var sections []string
	for _, s := range stacks {
		lines := ""
		for kind := install; kind <= format; kind++ {
			if line := s.findCommand(kind); line != "" {
				lines += "- " + kind.String() + ": `" + line + "`\n"
			}
		}
		if lines != "" {
			sections = append(sections, "## "+s.tool+" commands"+s.formatSubdirectorySuffix()+"\n\n"+lines)
		}
	}
	return strings.Join(sections, "\n")
}

func (s stack) formatSubdirectorySuffix() string {
	if s.dir == "" {
		return ""
	}
	return " in `" + s.dir + "/`"
}

// areCommandsDocumented reports whether existing instructions name the commands. A generated rule could only repeat
// or contradict them.
func (p *planner) areCommandsDocumented(stacks []stack) bool {
	generated := strings.TrimSpace(renderCommandSections(stacks))
	return slices.ContainsFunc(p.model().Memory.AtLaunch.Loaded, func(instruction *memory.Instruction) bool {
		return instruction.Scope == claude.Project && !strings.Contains(instruction.Text, generated) &&
			slices.ContainsFunc(stacks, func(s stack) bool { return s.isMentionedIn(instruction.Text) })
	})
}

// isMentionedIn searches text for the first two words of each command, because flags vary.
func (s stack) isMentionedIn(text string) bool {
	return slices.ContainsFunc(s.commands, func(c command) bool {
		words := strings.Fields(c.line)
		return strings.Contains(text, strings.Join(words[:min(2, len(words))], " "))
	})
}
