package rules

import (
	"slices"
	"strings"

	"ccfg/core/check"
	"ccfg/core/document"
	"ccfg/core/frontmatter"
	"ccfg/core/source"
	"ccfg/core/suggest"
)

const alwaysLoads = "this rule loads for every file"

func newPathScopingChecks() []check.Check[*Inventory] {
	return []check.Check[*Inventory]{{
		ID: "lost-rule-frontmatter", Severity: check.Error,
		Summary: "Claude Code cannot read a rule's frontmatter, and loads the rule for every file",
		Doc: "Frontmatter must start with `---` on the first line of a UTF-8 file, and it ends at the next `---`, " +
			"even within a line. YAML that is still invalid after Claude Code's repair is silently ignored; the " +
			"usual cause is an unquoted list item that starts with `*`. If no `paths` is affected, this is only " +
			"`info`. Frontmatter that is too large for ccfg to check is a warning.",
		Fix: "Quotes invalid values, corrects the fences, or saves the file as UTF-8. It is not offered if the " +
			"patterns would then miss their files.",
		Bad:  newExample("paths:\n  - **/*.ts", "src/a.ts"),
		Good: newExample("paths:\n  - \"**/*.ts\"", "src/a.ts"),
		Run:  forEachRule(reportDiscardedFrontmatter),
	}, {
		ID: "ignored-scope-key", Severity: check.Warning,
		Summary: "A rule is scoped by a key that Claude Code ignores",
		Doc: "Only a top-level `paths` scopes a rule. With Cursor's `globs` or `alwaysApply: false`, Copilot's " +
			"`applyTo`, or a misspelling, the rule always loads at launch. Other keys may remain next to `paths`.",
		Fix:  "Renames the key to `paths`, if its patterns then work.",
		Bad:  newExample(`globs: "src/**/*.ts"`, "src/a.ts"),
		Good: newExample(`paths: "src/**/*.ts"`, "src/a.ts"),
		Run:  forEachRule(reportMisnamedPathsKey),
	}, {
		ID: "unusable-paths", Severity: check.Warning,
		Summary: "`paths` contains no pattern, so the rule always loads",
		Doc: "Claude Code uses the strings under `paths` and ignores numbers, booleans and mappings. Without quotes, " +
			"`{src,lib}` is a mapping. An empty list, or `**` alone, also makes the rule load at launch; because " +
			"that may be intended, it is only `info`.",
		Bad:  newExample("paths:\n  include: src/**/*.ts", "src/a.ts"),
		Good: newExample("paths:\n  - src/**/*.ts", "src/a.ts"),
		Run:  forEachRule(reportInvalidPathsValues),
	}, {
		ID: "duplicate-paths", Severity: check.Warning,
		Summary: "A rule has a duplicate key `paths`, and only the last one is used",
		Doc:     "Claude Code silently uses the last of two duplicate keys. Put all the patterns in one list.",
		Bad:     newExample("paths: src/*.js\npaths: src/*.ts", "src/a.js", "src/b.ts"),
		Good:    newExample("paths: [src/*.js, src/*.ts]", "src/a.js", "src/b.ts"),
		Run:     forEachRule(reportDuplicatePathsKey),
	}, {
		ID: "repaired-rule-frontmatter", Severity: check.Info,
		Summary: "A rule's frontmatter works only because Claude Code repairs it",
		Doc: "If the YAML is invalid, Claude Code quotes the values that contain special characters and parses it " +
			"again. Other tools do not, and the repair breaks any block scalar or multi-line list added later.",
		Fix:  "Quotes the value.",
		Bad:  newExample("paths: **/*.ts", "src/a.ts"),
		Good: newExample(`paths: "**/*.ts"`, "src/a.ts"),
		Run:  forEachRule(reportRepairedFrontmatter),
	}}
}

func reportDiscardedFrontmatter(rule *Rule, report check.Report) {
	block := rule.frontmatter
	if limit := block.LimitExceededProblem(); limit != nil {
		report(limit.ToFinding("its patterns are not checked").WithSeverity(check.Warning))
	}
	if rule.Source.Encoding != source.UTF8 {
		report(frontmatter.DetectUTF16Problem(rule.Source).ToFinding("this rule loads as garbled text for every file"))
		return
	}
	problem := block.FindProblemThatDiscardsKeys()
	if problem == nil {
		if block.Span.IsZero() && strings.HasPrefix(block.Body.Text(), "paths:") {
			const message = `"paths" is not in frontmatter`
			const help = `add a "---" line above it and another below its patterns`
			report(check.NewProblem(block.Body.Sub(0, len("paths")), message, help).ToFinding(alwaysLoads))
		}
		return
	}
	report = report.WithExtent(block.MeasureDiscardedFields())
	intended := parsePathsValue(block.IntendedFields.Get("paths"))
	_, hasScopeKey := findMisnamedPathsKey(block.IntendedFields)
	switch {
	case intended.restrictsRuleLoading() && rule.Paths == nil:
		report(rule.dropFixIfPatternsMissFiles(problem.ToFinding(alwaysLoads)))
	case intended.restrictsRuleLoading() && len(intended.Patterns) > len(rule.Paths.Patterns),
		problem.Key == "paths" && rule.Paths != nil:
		report(rule.dropFixIfPatternsMissFiles(problem.ToFinding(`the rest of "paths" is ignored`)))
	case problem.Kind == frontmatter.Invalid && block.Body.Text() != "" && !hasScopeKey:
		report(problem.ToFinding(`Claude Code ignores it, including any "paths" added later`).WithSeverity(check.Info))
	}
}

// findMisnamedPathsKey returns the member that was intended to scope a rule that has no top-level "paths".
func findMisnamedPathsKey(fields *document.Value) (document.Member, bool) {
	if fields.Get("paths") != nil || fields.Get("alwaysApply").IsTrue() {
		return document.Member{}, false
	}
	for member := range fields.EffectiveMembers() {
		if (resemblesPathsKey(member.Key) || isAmbiguousKeyWithGlob(member)) &&
			parsePathsValue(member.Value).excludesAnyFile() {
			return member, true
		}
		if nested, found := member.Value.Member("paths"); found && parsePathsValue(nested.Value).excludesAnyFile() {
			return nested, true
		}
	}
	member, _ := fields.Member("alwaysApply")
	return member, member.Value.IsFalse()
}

func resemblesPathsKey(key string) bool {
	switch strings.ToLower(strings.NewReplacer("-", "", "_", "").Replace(key)) {
	case "paths", "path", "globs", "glob", "applyto", "appliesto", "files", "filepatterns", "filematchpattern":
		return true
	}
	_, isClose := suggest.FindClosest(key, []string{"paths"})
	return isClose
}

// isAmbiguousKeyWithGlob reports whether member has a key with several meanings and a value that is clearly a glob.
func isAmbiguousKeyWithGlob(member document.Member) bool {
	return slices.Contains([]string{"include", "includes", "pattern", "patterns", "match", "scope"}, member.Key) &&
		slices.ContainsFunc(flattenList(member.Value), func(item *document.Value) bool {
			text := item.Str()
			return strings.HasPrefix(text, "*.") || strings.Contains(text, "/**") || strings.HasPrefix(text, "**/")
		})
}

// excludesAnyFile reports whether p is a condition without a match-all pattern.
func (p *Paths) excludesAnyFile() bool {
	matchesAll := func(pattern *Pattern) bool { return pattern.Text == "**/*" || pattern.Text == "*" }
	return p.restrictsRuleLoading() && !slices.ContainsFunc(p.Patterns, matchesAll)
}

func reportMisnamedPathsKey(rule *Rule, report check.Report) {
	member, found := findMisnamedPathsKey(rule.frontmatter.IntendedFields)
	if !found {
		return
	}
	const renameHelp = `rename the key to "paths"`
	problem := check.NewProblem(member.KeySpan, "Claude Code ignores "+check.Quote(member.Key), renameHelp)
	switch {
	case member.Key == "alwaysApply":
		problem.Message = `Claude Code ignores "alwaysApply: false"`
		problem.Help = `add "paths" with the files that it applies to, or make it a skill, which loads on demand`
	case member.Key == "paths":
		problem.Message, problem.Help = `a nested "paths" is ignored`, "move it to the top level"
	case rule.frontmatter.FindProblemThatDiscardsKeys() == nil:
		problem.Fix = check.NewReplaceFix(renameHelp, member.KeySpan, "paths")
	}
	report(rule.dropFixIfPatternsMissFiles(problem.ToFinding(alwaysLoads)))
}

func reportInvalidPathsValues(rule *Rule, report check.Report) {
	member, found := rule.frontmatter.Fields.Member("paths")
	if !found || rule.frontmatter.FindProblemThatDiscardsKeys() != nil {
		return
	}
	consequence := "it is ignored"
	if rule.Paths == nil {
		consequence = alwaysLoads
	}
	for _, item := range flattenList(member.Value) {
		switch raw := item.Span.Text(); {
		case isLocalYAMLTag(raw) && rule.Paths == nil:
			message := "YAML parses " + check.Quote(raw) + " as a tag and drops it"
			report(check.NewProblem(item.Span, message, "quote it, after a positive pattern").ToFinding(consequence))
			return
		case !item.Is(document.String) && !item.Is(document.Null) && !strings.HasPrefix(raw, "!"):
			message := `a value under "paths" is ` + item.Kind.String() + ", not a pattern"
			report(check.NewProblem(item.Span, message, listHelp).ToFinding(consequence))
			return
		}
	}
	if rule.Paths == nil {
		const help = "list the files that the rule applies to, or remove the key"
		problem := check.NewProblem(member.KeySpan, `"paths" excludes no file`, help)
		report(problem.ToFinding("this rule loads at launch").WithSeverity(check.Info))
	}
}

func reportDuplicatePathsKey(rule *Rule, report check.Report) {
	for discarded, effective := range rule.frontmatter.Fields.OverriddenAndEffectivePairs() {
		if discarded.Key == "paths" {
			report(check.Finding{
				At:      discarded.KeySpan,
				Message: `duplicate key "paths", so these patterns are ignored`,
				Help:    "put all the patterns in one list",
				Notes:   []check.Note{{At: effective.KeySpan, Message: "only this one is used"}},
			})
		}
	}
}

func reportRepairedFrontmatter(rule *Rule, report check.Report) {
	if slices.ContainsFunc(rule.diagnoses, func(d *diagnosis) bool { return d.category == misread }) {
		return
	}
	for _, problem := range rule.frontmatter.Problems {
		if problem.Kind == frontmatter.NeedsRepair {
			report(problem.ToFinding("it works only because Claude Code repairs it"))
		}
	}
}
