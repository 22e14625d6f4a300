package report

import (
	"fmt"
	"strings"

	"ccfg/core/check"
	"ccfg/internal/engine/lint"
	"ccfg/internal/output/terminal"
)

// WriteGitHubAnnotations prints findings as GitHub Actions workflow commands, with paths relative to root.
func WriteGitHubAnnotations(
	out *terminal.Printer, findings []check.Finding, root string, showAll bool, notices ...lint.Notice,
) {
	// The runner also executes "##[command]" anywhere in a line that is not itself a command, so only commands may
	// contain text from files.
	data := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
	annotated := FilterVisible(findings, showAll)
	redactor := newPreloadedRedactor(annotated)
	for _, finding := range annotated {
		level := [...]string{check.Info: "notice", check.Warning: "warning", check.Error: "error"}[finding.Severity]
		position := newJSONRange(root, finding.At)
		columns := fmt.Sprintf("endLine=%d", position.EndLine)
		if position.EndLine == position.Line { // GitHub accepts columns only within one line
			columns = fmt.Sprintf("col=%d,endColumn=%d", position.Column, position.EndColumn)
		}
		// The runner keeps 10 annotations of each level, and logs only the message, without the properties.
		message := fmt.Sprintf("%s\nat %s:%d:%d [%s]", formatMessageWithHelp(SanitizeFinding(finding, redactor)),
			position.File, position.Line, position.Column, finding.Check)
		out.PrintText(fmt.Sprintf("::%s file=%s,line=%d,%s,title=%s::%s\n", level, property.Replace(position.File),
			position.Line, columns, finding.Check, data.Replace(message)), terminal.Plain)
	}
	for _, notice := range convertNoticesToJSON(root, notices) {
		position := ""
		if notice.File != "" {
			position = fmt.Sprintf("file=%s,line=%d,", property.Replace(notice.File), notice.Line)
			notice.Message += fmt.Sprintf("\nat %s:%d", notice.File, notice.Line)
		}
		message := data.Replace(notice.Message)
		out.PrintText(fmt.Sprintf("::notice %stitle=%s::%s\n", position, notice.ID, message), terminal.Plain)
	}
	if !hasNothingCheckedNotice(notices) {
		printSummary(out, findings, showAll)
	}
}
