package templates

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"ccfg/core/check"
	"ccfg/core/frontmatter"
)

// CustomHook is the template of a hook that does not check anything yet.
const CustomHook = "custom"

// Hook is a rendered script, with the values of its "# event:" and "# matcher:" lines.
type Hook struct {
	Script, Extension, Event, Matcher string
	// Tools lists the tools whose input the script can read, from its "# tools:" line. If empty, any input is valid.
	Tools []string
}

// ListHookTemplates lists the names of the hook templates.
func (s Set) ListHookTemplates() []string {
	names := s.listDir("hooks")
	for i, name := range names {
		names[i] = strings.TrimSuffix(name, path.Ext(name))
	}
	return names
}

// RenderHook renders templateName. If pathPatterns is empty, it uses the template's "# paths:" line.
func (s Set) RenderHook(templateName string, pathPatterns []string) (Hook, error) {
	known := s.ListHookTemplates()
	i := slices.Index(known, templateName)
	if i < 0 {
		return Hook{}, newUnknownNameError("hook template", templateName, known)
	}
	name := "hooks/" + s.listDir("hooks")[i]
	text, err := s.readTemplate(name)
	if err != nil {
		return Hook{}, err
	}
	hook := Hook{Extension: path.Ext(name)}
	hook.Event, text = cutHeaderLine(text, "event")
	hook.Matcher, text = cutHeaderLine(text, "matcher")
	tools, text := cutHeaderLine(text, "tools")
	hook.Tools = frontmatter.SplitCommasOutsideBraces(tools)
	defaultPaths, text := cutHeaderLine(text, "paths")
	if len(pathPatterns) == 0 {
		pathPatterns = frontmatter.SplitCommasOutsideBraces(defaultPaths)
	} else if !strings.Contains(text, "{{paths}}") {
		return Hook{}, fmt.Errorf("the hook template %s does not accept --paths", check.Quote(templateName))
	}
	input, err := s.readTemplate("hook-input.sh")
	hook.Script = fillPlaceholders(text, "input", input, "paths",
		ShellQuote("\n"+strings.Join(pathPatterns, "\n")+"\n"))
	return hook, err
}

// cutHeaderLine removes the line "# key: value" from script, where it would become stale.
func cutHeaderLine(script, key string) (value, rest string) {
	before, line, found := strings.Cut(script, "\n# "+key+":")
	if !found {
		return "", script
	}
	value, after, _ := strings.Cut(line, "\n")
	return strings.TrimSpace(value), before + "\n" + after
}
