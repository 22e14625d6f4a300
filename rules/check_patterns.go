package rules

import (
	"ccfg/core/check"
	"ccfg/core/vfs"
)

// newDiagnosisReporter returns the Run function of the check that reports the diagnoses in category c.
func newDiagnosisReporter(c category) func(*Inventory, check.Report) {
	return forEachRule(func(rule *Rule, report check.Report) {
		for _, d := range rule.diagnoses {
			if d.category == c {
				report(rule.Paths.newFinding(d))
			}
		}
	})
}

func newPatternChecks() []check.Check[*Inventory] {
	return []check.Check[*Inventory]{{
		ID: "dead-pattern", Severity: check.Error,
		Summary: "A rule's pattern cannot match any file",
		Doc: "The patterns under `paths` work like the lines of a `.gitignore` in the directory that contains " +
			"`.claude`, plus brace expansion. These therefore match nothing: `./`, `../`, `~/`, variables, absolute " +
			"paths, a double slash, a backslash as separator, extended globs such as `@(a|b)`, regular expressions, " +
			"`{1..3}`, POSIX classes, an unclosed `[` or `{`, a leading `#`, braces that expand to over 1,000 " +
			"patterns, and a list of only negations.",
		Fix:  "Rewrites `./x` as `/x`, `\\` as `/`, `//` as `/` and `@(a|b)` as `{a,b}`.",
		Bad:  newExample(`paths: "./src/**/*.ts"`, "src/a.ts"),
		Good: newExample(`paths: "src/**/*.ts"`, "src/a.ts"),
		Run:  newDiagnosisReporter(unmatchable),
	}, {
		ID: "misread-paths", Severity: check.Error,
		Summary: "Brackets, quotes, a comment or several patterns are read as one pattern",
		Doc: "Claude Code repairs invalid YAML by quoting the whole value, so the brackets of `[**/*.js, **/*.ts]`, " +
			"or a comment after `**/*.js`, become part of the patterns. So do curly quotes and backticks. Only " +
			"commas separate patterns within a string: spaces, semicolons and line breaks do not.",
		Fix:  "Rewrites the value as a list of quoted patterns.",
		Bad:  newExample("paths: [**/*.js, **/*.ts]", "src/a.js", "src/b.ts"),
		Good: newExample(`paths: ["**/*.js", "**/*.ts"]`, "src/a.js", "src/b.ts"),
		Run:  newDiagnosisReporter(misread),
	}, {
		ID: "misread-brackets", Severity: check.Warning,
		Summary: "Brackets in a pattern are an unintended or unsupported character class",
		Doc: "`[id]` is a character class that matches one letter, so it misses a route directory of that name. " +
			"Escape the brackets, in single quotes. Classes cannot be negated: `[!_]` and `[^_]` both match `_`.",
		Fix:  "Escapes the brackets if a file or directory has exactly that name.",
		Bad:  newExample(`paths: "app/[id]/**"`, "app/[id]/page.ts"),
		Good: newExample(`paths: 'app/\[id\]/**'`, "app/[id]/page.ts"),
		Run:  newDiagnosisReporter(misreadBrackets),
	}, {
		ID: "glued-globstar", Severity: check.Warning,
		Summary: "A `**` within a name does not match subdirectories",
		Doc: "`**` matches any number of directories only if it is a whole path segment. `src/**.ts` is equivalent " +
			"to `src/*.ts`; `src/**/*.ts` includes subdirectories.",
		Bad:  newExample(`paths: "src/**.ts"`, "src/a.ts", "src/api/b.ts"),
		Good: newExample(`paths: "src/**/*.ts"`, "src/a.ts", "src/api/b.ts"),
		Run:  newDiagnosisReporter(partialGlobstar),
	}, {
		ID: "idle-negation", Severity: check.Warning,
		Summary: "A `!` pattern does not exclude its files",
		Doc: "The last matching pattern takes precedence, so a negation must follow the pattern that it restricts. " +
			"As in a `.gitignore`, a file cannot be excluded if its directory matched, and `src/**` and `src/**/*` " +
			"both match directories. Claude Code also removes a trailing `/**`, so `!gen/**` excludes the directory " +
			"but not its files that another pattern matches. Unquoted, `- !src/x` is a YAML tag and is ignored.",
		Fix:  "Quotes a negation that YAML parses as a tag.",
		Bad:  newExample("paths:\n  - src/**/*.ts\n  - !src/**/*.test.ts", "src/a.ts", "src/a.test.ts"),
		Good: newExample("paths:\n  - src/**/*.ts\n  - \"!src/**/*.test.ts\"", "src/a.ts", "src/a.test.ts"),
		Run:  newDiagnosisReporter(ineffectiveNegation),
	}, {
		ID: "unmatched-pattern", Severity: check.Warning, InfoIn: vfs.Template,
		Summary: "A rule's pattern matches no file in the repository",
		Doc: "Usually the files were moved. Patterns are relative to the directory that contains the rule's " +
			"`.claude`, which for a nested rule is not the root. This is only `info` if the pattern appears to be " +
			"for future files: next to patterns that match, or in a template in which most rules match nothing yet. " +
			"Patterns for ignored files, dependencies and build output are not reported. A `paths` with over 1,000 " +
			"patterns is not checked and gets this warning instead.",
		Bad:  newExample(`paths: "server/**/*.ts"`, "src/a.ts"),
		Good: newExample(`paths: "src/**/*.ts"`, "src/a.ts"),
		Run:  newDiagnosisReporter(unmatched),
	}, {
		ID: "floating-pattern", Severity: check.Info,
		Summary: "A pattern such as `api/**` also matches nested directories of that name",
		Doc: "Claude Code removes a trailing `/**`. The remainder has no slash, so it matches at any depth. " +
			"`/api/**` matches only at the top level.",
		Bad:  newExample(`paths: "api/**"`, "api/a.ts", "docs/api/b.ts"),
		Good: newExample(`paths: "/api/**"`, "api/a.ts", "docs/api/b.ts"),
		Run:  newDiagnosisReporter(unanchored),
	}}
}
