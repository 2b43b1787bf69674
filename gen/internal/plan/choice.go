package plan

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pgspecialize/specialize/internal/seen"
)

// Choice is a decision that affects speed and never the answer.
type Choice struct {
	Name         string // stable, such as "groups.table"
	Step         string // the operator that it affects; empty for the whole query
	Alternatives []string
	Default      string
	Value        string
	Reason       string // for Value
}

// Options steer planning.
type Options struct {
	// Forced overrides choices by name. Forcing a join's order can change which
	// other choices there are.
	Forced map[string]Forced
	// Seen is what a run that was Watching saw, or nil. See DataChoice.
	Seen *seen.Data
	// NoHeap is set if the source has no heap pages, and so only slower formats.
	NoHeap bool
	// Shards, if not zero, has the plan cut into Stages, for a fleet of about that many.
	Shards int
	// Watching has the query report what it sees. It then takes no shortcut that would hide a row from a step.
	Watching bool
}

// Forced is the value that a choice must take, and the evidence for it.
type Forced struct{ Value, Reason string }

// alternative is one value of a choice, and what it means to the planner.
type alternative[T any] struct {
	name  string
	value T
}

// point is a choice that has yet to be made.
type point[T any] struct {
	step, aspect string
	alternatives []alternative[T]
	preferred    string // the first alternative, if empty
	reason       string
}

// offer adds an alternative, unless one has that name.
func (p *point[T]) offer(name string, value T) {
	if p.index(name) < 0 {
		p.alternatives = append(p.alternatives, alternative[T]{name, value})
	}
}

func (p *point[T]) prefer(name, format string, args ...any) {
	p.preferred, p.reason = name, fmt.Sprintf(format, args...)
}

func (p *point[T]) index(name string) int {
	return slices.IndexFunc(p.alternatives, func(a alternative[T]) bool { return a.name == name })
}

func choicePrefix(step string) string {
	if step == "" {
		return "query"
	}
	return strings.ReplaceAll(step, " ", "_")
}

// choose makes a choice and, if there was more than one way, records it.
func (p *point[T]) choose(b *builder) T {
	if len(p.alternatives) == 1 {
		return p.alternatives[0].value
	}
	preferred := p.alternatives[max(p.index(p.preferred), 0)].name
	c := &Choice{
		Name: choicePrefix(p.step) + "." + p.aspect, Step: p.step, Default: preferred, Value: preferred, Reason: p.reason,
		Alternatives: mapped(p.alternatives, func(a alternative[T]) string { return a.name }),
	}
	if forced, ok := b.Options.Forced[c.Name]; ok && p.index(forced.Value) >= 0 {
		c.Value, c.Reason = forced.Value, forced.Reason
	} else if ok {
		b.Ignored = append(b.Ignored, fmt.Sprintf("%s cannot be %q", c.Name, forced.Value))
	}
	b.Choices = append(b.Choices, c)
	return p.alternatives[p.index(c.Value)].value
}

// either is a choice between two ways, named for true and false.
func either(step, aspect, yes, no string, preferYes bool, reason string) *point[bool] {
	p := &point[bool]{step, aspect, []alternative[bool]{{yes, true}, {no, false}}, no, reason}
	if preferYes {
		p.preferred = yes
	}
	return p
}

func (b *builder) reportUnknown() {
	for _, name := range slices.Sorted(maps.Keys(b.Options.Forced)) {
		if !slices.ContainsFunc(b.Choices, func(c *Choice) bool { return c.Name == name }) {
			b.Ignored = append(b.Ignored, name+" is not a choice in this plan")
		}
	}
}
