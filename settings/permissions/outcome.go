package permissions

import "slices"

// Outcome is an effect with its cause.
type Outcome struct {
	Effect Effect
	// Rule is the deciding rule. If it is nil, Reason is a clause that gives the cause.
	Rule   *Rule
	Reason string
	// Uncertainties lists what is known only at run time. If it is not empty, Effect is the most likely one.
	Uncertainties []string

	// alwaysPrompts is true for a prompt that even bypassPermissions does not skip.
	alwaysPrompts bool
}

// Decision is the outcome of a whole call.
type Decision struct {
	Outcome
	// Parts has the outcome of each command of a Bash line.
	Parts []Part
	// BeforeHooks is true if the call is denied before any hook runs.
	BeforeHooks bool
}

// Part is one command of a Bash line.
type Part struct {
	Text string
	Outcome
}

func newRuleOutcome(rule *Rule) Outcome {
	return Outcome{Effect: rule.Effect, Rule: rule, alwaysPrompts: rule.Effect == Ask}
}

func newOutcome(effect Effect, reason string) Outcome { return Outcome{Effect: effect, Reason: reason} }

// WithUncertainties returns o with the new, non-empty uncertainties appended.
func (o Outcome) WithUncertainties(uncertainties ...string) Outcome {
	for _, uncertainty := range uncertainties {
		if uncertainty != "" && !slices.Contains(o.Uncertainties, uncertainty) {
			o.Uncertainties = append(slices.Clip(o.Uncertainties), uncertainty)
		}
	}
	return o
}

// selectStrictestOutcome returns the first of the most restrictive outcomes, preferring a certain one.
func selectStrictestOutcome(outcomes []Outcome) Outcome {
	weight := func(outcome Outcome) int {
		weight := 4 * slices.Index([]Effect{Allow, Ask, Deny}, outcome.Effect)
		if outcome.alwaysPrompts || outcome.Effect == Allow && outcome.Rule != nil {
			weight += 2
		}
		if len(outcome.Uncertainties) == 0 {
			weight++
		}
		return weight
	}
	strictest := slices.MaxFunc(outcomes, func(a, b Outcome) int { return weight(a) - weight(b) })
	if strictest.Effect == Allow {
		for _, outcome := range outcomes {
			strictest = strictest.WithUncertainties(outcome.Uncertainties...)
		}
	}
	return strictest
}
