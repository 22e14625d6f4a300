package lint

import (
	"errors"
	"slices"
	"sync"

	"ccfg/core/check"
	"ccfg/core/sliceutil"
	"ccfg/internal/engine/config"
	"ccfg/internal/engine/project"
)

// Check is a check of a Model.
type Check = check.Check[*Model]

// Topic is a section of the check reference.
type Topic struct {
	Title  string
	Checks []Check
}

// ListCheckTopics returns every check, grouped by topic.
func ListCheckTopics() []Topic {
	newTopic := func(title string, checks []project.Check) Topic {
		return Topic{title, check.AdaptChecks(checks, func(m *Model) *project.Inventory { return m.Inventory })}
	}
	topics := sliceutil.Map(project.ConfigurationKinds(), func(kind project.Kind) Topic {
		return newTopic(kind.Title, kind.Checks)
	})
	topics = append(topics, newTopic("Secrets", project.SecretChecks()))
	return append(topics, Topic{"Project limits and suppressions", slices.Concat(policyChecks, suppressionChecks)})
}

// Checks returns every check. Callers must not modify the slice.
var Checks = sync.OnceValue(func() []Check {
	return slices.Concat(sliceutil.Map(ListCheckTopics(), func(topic Topic) []Check { return topic.Checks })...)
})

// CheckIDs returns the ID of every check.
func CheckIDs() []string { return sliceutil.Map(Checks(), func(c Check) string { return c.ID }) }

// FindTopicForCheck returns Topics reduced to the check with this id.
func FindTopicForCheck(id string) ([]Topic, error) {
	for _, topic := range ListCheckTopics() {
		for _, c := range topic.Checks {
			if c.ID == id {
				return []Topic{{topic.Title, []Check{c}}}, nil
			}
		}
	}
	return nil, errors.New(config.DescribeUnknownCheck(id, CheckIDs()))
}
