package hooks

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"ccfg/core/check"
	"ccfg/core/source"
)

func reportNonExecutableScripts(inv *hookInvocation, report check.Report) {
	for _, script := range inv.scripts {
		// Windows does not need the executable bit for its own script types.
		isWindowsScript := slices.Contains([]string{".bat", ".cmd", ".ps1"}, path.Ext(script.path))
		if script.interpreter != "" || script.program == nil || script.isDuplicate || isWindowsScript {
			continue
		}
		if file := inv.Repo.Resolve(script.path); !inv.Repo.Git.IsExecutable(file) && !inv.runsChmod[inv.set] {
			name := inv.Launch.FormatPath(file)
			report(check.Finding{
				At:      inv.mapRangeToSourceSpan(script.word.Range),
				Message: check.Quote(name) + " is not executable, so " + inv.describeStartFailureEffect(),
				Help:    "run `chmod +x` on it and commit the mode; on Windows, run `git update-index --chmod=+x`",
				Fix:     &check.Fix{Label: "make " + name + " executable", MakeExecutable: file},
			})
		}
	}
}

func reportCRLFScripts(inv *hookInvocation, report check.Report) {
	for _, script := range inv.scripts {
		if script.program == nil || script.isDuplicate || script.program.file.LineEnding() != "\r\n" {
			continue
		}
		file, isDirect := script.program.file, script.interpreter == ""
		finding := check.Finding{
			At: inv.mapRangeToSourceSpan(script.word.Range), Severity: check.Error,
			Message: inv.quotePath(file.Path) + " has CRLF line endings",
			Help:    "convert it to LF and set `eol=lf` in .gitattributes",
		}
		switch {
		case isDirect && strings.HasPrefix(file.Text, "#!") && !strings.Contains(file.LineSpan(1).Text(), "env -S"):
			finding.Message += ", which break its #! line, so " + inv.describeStartFailureEffect()
		case isShell(script.interpreter) || isDirect && script.program.script != nil:
			finding.Severity = check.Warning
			finding.Message += ", so the shell misreads the last word of each line"
		default:
			continue
		}
		finding.Severity = min(finding.Severity, inv.classifyCRLFSeverity(file))
		finding.Fix = &check.Fix{Label: "use LF in " + inv.Launch.FormatPath(file.Path), Edits: convertToLF(file)}
		report(finding)
	}
}

func convertToLF(file *source.File) (edits []check.Edit) {
	end := 0
	for line := range strings.Lines(file.Text) {
		if end += len(line); strings.HasSuffix(line, "\r\n") {
			edits = append(edits, check.Edit{At: file.Span(end-2, end-1)})
		}
	}
	return edits
}

// classifyCRLFSeverity returns Error if every checkout gets file with CRLF, and less if only this one may.
func (inv *hookInvocation) classifyCRLFSeverity(file *source.File) check.Severity {
	git := inv.Repo.Git
	if git.IndexHasContent(file.Path, file.Text) {
		return check.Error
	}
	isLFInIndex := git.IndexHasContent(file.Path, strings.ReplaceAll(file.Text, "\r\n", "\n"))
	// If the file that declares the hook has CRLF too, git probably converted both.
	switch isConverted := inv.At.File.LineEnding() == "\r\n"; {
	case isLFInIndex && isConverted:
		return check.Info
	case isLFInIndex || isConverted:
		return check.Warning
	}
	return check.Error
}

func reportBrokenHelperCommands(s *Inventory, report check.Report) {
	warn := func(finding check.Finding) {
		report(finding.WithSeverity(min(cmp.Or(finding.Severity, check.Warning), check.Warning)))
	}
	for _, inv := range s.listHelperCommandInvocations() {
		reportMissingScripts(inv, warn)
		reportNonExecutableScripts(inv, warn)
		reportCRLFScripts(inv, warn)
	}
}
