package skills

import (
	"strconv"
	"strings"
)

// The sizes of the listing, in characters.
const (
	defaultDescriptionLimit = 1536
	// The budgets are defaultBudgetFraction of the default model's context and of a 200k context.
	defaultBudget, smallContextBudget = 30_000, 8_000
	defaultBudgetFraction             = 0.01
	bundledListingSize                = 6450
)

func (l *loader) getMaxDescriptionLength() int {
	if limit, ok := l.layers.Get("skillListingMaxDescChars").Float(); ok && limit >= 1 {
		return int(limit)
	}
	return defaultDescriptionLimit
}

func (l *loader) skillListingSizeLimit() int {
	rawBudget, _, _ := l.layers.LookupEnv("SLASH_COMMAND_TOOL_CHAR_BUDGET")
	if budget, err := strconv.Atoi(rawBudget); err == nil && budget > 0 {
		return budget
	}
	budget := defaultBudget
	if strings.Contains(strings.ToLower(l.layers.Get("model").Str()), "haiku") {
		budget = smallContextBudget
	}
	if fraction, ok := l.layers.Get("skillListingBudgetFraction").Float(); ok && fraction > 0 {
		return int(float64(budget) * fraction / defaultBudgetFraction)
	}
	return budget
}

// measureSkillListing measures the rows "- name: description". Every name is listed, then each description that fits.
func (l *loader) measureSkillListing(skills []*Skill) Listing {
	listing := Listing{Budget: l.skillListingSizeLimit(), BundledSize: bundledListingSize}
	if l.layers.Get("disableBundledSkills").IsTrue() {
		listing.BundledSize = 0
	}
	for _, skill := range skills {
		if skill.ModelInvocable {
			listing.ConfiguredSize += len("- \n") + countUTF16Units(skill.Name)
		}
	}
	remaining, limit := listing.Budget-listing.BundledSize-listing.ConfiguredSize, l.getMaxDescriptionLength()
	for _, skill := range skills {
		if !skill.ModelInvocable || skill.isListedByNameOnly {
			continue
		}
		size := len(": ") + min(countUTF16Units(skill.Description), limit)
		if skill.Alias != "" {
			size += len(" ()") + countUTF16Units(skill.Alias)
		}
		listing.ConfiguredSize += size
		if size <= remaining {
			remaining -= size
		} else {
			listing.NameOnly = append(listing.NameOnly, skill.Name)
		}
	}
	return listing
}
