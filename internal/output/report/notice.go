package report

import (
	"slices"

	"ccfg/core/check"
	"ccfg/core/secret"
	"ccfg/internal/engine/lint"
	"ccfg/internal/output/terminal"
)

// maxNoticesPerID is how many notices with one id the text format prints without --all.
const maxNoticesPerID = 10

func hasNothingCheckedNotice(notices []lint.Notice) bool {
	return slices.ContainsFunc(notices, func(notice lint.Notice) bool { return notice.ID == lint.NothingChecked })
}

func printNotices(out *terminal.Printer, notices []lint.Notice, showAll bool) {
	counts, omitted := map[string]int{}, 0
	for _, notice := range notices {
		switch counts[notice.ID]++; {
		case !showAll && counts[notice.ID] > maxNoticesPerID:
			omitted++
		case notice.At.IsZero():
			out.PrintLine("%s", notice.Message)
		default:
			out.PrintLine("%s: %s", out.FormatFileLine(notice.At), notice.Message)
		}
	}
	if omitted > 0 {
		out.PrintLine("--all shows %s.", check.FormatCount(omitted, "more notice"))
	}
}

type jsonNotice struct {
	ID      string `json:"id"`
	Message string `json:"message"`
	File    string `json:"file,omitempty"`
	Line    int    `json:"line,omitempty"`
}

// convertNoticesToJSON redacts notices, and makes their paths relative to baseDir.
func convertNoticesToJSON(baseDir string, notices []lint.Notice) (rows []jsonNotice) {
	for _, notice := range notices {
		row := jsonNotice{ID: notice.ID, Message: secret.Redact(notice.Message)}
		if !notice.At.IsZero() {
			position := newJSONRange(baseDir, notice.At)
			row.File, row.Line = position.File, position.Line
		}
		rows = append(rows, row)
	}
	return rows
}
