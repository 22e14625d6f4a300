package project

import (
	"cmp"

	"ccfg/core/check"
	"ccfg/core/vfs"
)

// limitSeverityByPath wraps checks so that files which were not written for this repository do not block a commit.
// A finding becomes info, without a fix, in a file of class infoClasses, and at most a warning in one of class
// warningClasses. Each check and finding can add classes of its own.
func limitSeverityByPath(checks []Check, infoClasses, warningClasses vfs.PathClass) []Check {
	for i, c := range checks {
		checks[i].Run = func(s *Inventory, report check.Report) {
			c.Run(s, func(finding check.Finding) {
				switch class := s.Repo.ClassifyPath(finding.At.Path()); {
				case class.HasAny(infoClasses | c.InfoIn | finding.InfoIn):
					finding.Severity, finding.Fix = check.Info, nil
				case class.HasAny(warningClasses | finding.WarningIn):
					finding.Severity = min(cmp.Or(finding.Severity, c.Severity), check.Warning)
				}
				report(finding)
			})
		}
	}
	return checks
}
