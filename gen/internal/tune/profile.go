package tune

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/google/pprof/profile"

	"github.com/pgspecialize/specialize/gen/internal/plan"
)

// The labels that the runtime puts on its workers.
const (
	queryLabel = "specialize.query"
	stepLabel  = "specialize.step"
)

// The arenas belong to no step, so their choice is charged their package's time.
const (
	arenaChoice  = "query.block"
	arenaPackage = "/memory." // whose folder differs in older profiles
)

// ReadProfile reads a CPU profile.
func ReadProfile(path string) (*profile.Profile, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	p, err := profile.ParseData(data)
	if err == nil && cpuIndex(p) < 0 {
		err = errors.New("it holds no CPU times")
	}
	if err != nil {
		return nil, fmt.Errorf("%s is damaged, or is not a CPU profile: %w", path, err)
	}
	return p, nil
}

// ReadProfiles merges the CPU profiles in some files.
func ReadProfiles(paths []string) (*profile.Profile, error) {
	profiles := make([]*profile.Profile, len(paths))
	for i, path := range paths {
		var err error
		profiles[i], err = ReadProfile(path)
		if err != nil {
			return nil, err
		}
	}
	merged, err := profile.Merge(profiles)
	if err != nil {
		return nil, fmt.Errorf("cannot merge %s: %w", strings.Join(paths, ", "), err)
	}
	return merged, nil
}

func cpuIndex(p *profile.Profile) int {
	return slices.IndexFunc(p.SampleType, func(t *profile.ValueType) bool { return t.Type == "cpu" && t.Unit == "nanoseconds" })
}

func cpuTime(p *profile.Profile) (total time.Duration) {
	index := cpuIndex(p)
	for _, sample := range p.Sample {
		total += time.Duration(sample.Value[index])
	}
	return total
}

// claim makes a profile of one query fit to publish: it names no file of this
// machine, and every sample carries the query's name and at most a step.
func claim(p *profile.Profile, query string) {
	for _, mapping := range p.Mapping {
		mapping.File, mapping.BuildID = "specialize", ""
	}
	for _, sample := range p.Sample {
		labels := map[string][]string{queryLabel: {query}}
		if step := sample.Label[stepLabel]; step != nil {
			labels[stepLabel] = step
		}
		sample.Label = labels
	}
}

func encodeProfile(p *profile.Profile) ([]byte, error) {
	var data bytes.Buffer
	err := p.Write(&data)
	return data.Bytes(), err
}

// cost is the CPU time that a profile charges to one query.
type cost struct {
	total     time.Duration
	choices   map[string]time.Duration
	pipelines map[string]time.Duration // by the step that starts each
}

// of returns the time that a choice can affect: any of it, if it is not known.
func (c cost) of(choice *plan.Choice) time.Duration {
	if spent, known := c.choices[choice.Name]; known {
		return spent
	}
	return c.total
}

func percent(part, whole time.Duration) float64 { return 100 * float64(part) / float64(max(whole, 1)) }

// generatedMethod matches a name such as main.(*q1Worker).findGroups, and
// captures the query and what follows the verb.
var generatedMethod = regexp.MustCompile(`\.\(\*([^.)]+)(?:Worker|Query)\)\.\p{Ll}*([^.]*)`)

// charge finds a query's samples. Labels give the query and the pipeline;
// function names tell apart the steps that are fused into a pipeline, and find
// the work done on the caller's goroutine, which has no labels.
func charge(p *profile.Profile, pl *plan.Plan) cost {
	c := cost{choices: map[string]time.Duration{arenaChoice: 0}, pipelines: map[string]time.Duration{}}
	steps, byStep := pl.Steps(), map[string]time.Duration{}
	slices.SortStableFunc(steps, func(x, y string) int { return len(y) - len(x) }) // "orders join" before "orders"
	index := cpuIndex(p)
	for _, sample := range p.Sample {
		query, step, inArena := locate(sample, steps)
		if label := sample.Label[queryLabel]; !slices.Contains(label, pl.Query.Name) && (label != nil || query != folded(pl.Query.Name)) {
			continue
		}
		spent := time.Duration(sample.Value[index])
		c.total += spent
		byStep[step] += spent
		c.pipelines[strings.Join(sample.Label[stepLabel], "")] += spent
		if inArena {
			c.choices[arenaChoice] += spent
		}
	}
	for _, choice := range pl.Choices {
		for _, step := range pl.Reach(choice) {
			c.choices[choice.Name] += byStep[step]
		}
	}
	return c
}

// locate returns the folded name of the query in a sample's stack, and the
// innermost of steps there, or else the step of its label.
func locate(sample *profile.Sample, steps []string) (query, step string, inArena bool) {
	for _, location := range sample.Location {
		for _, line := range location.Line {
			if line.Function == nil {
				continue
			}
			inArena = inArena || strings.Contains(line.Function.Name, arenaPackage)
			match := generatedMethod.FindStringSubmatch(line.Function.Name)
			if match == nil {
				continue
			}
			query = folded(match[1])
			if i := slices.IndexFunc(steps, func(s string) bool { return strings.HasPrefix(folded(match[2]), folded(s)) }); i >= 0 {
				return query, steps[i], inArena
			}
		}
	}
	return query, strings.Join(sample.Label[stepLabel], ""), inArena
}

// folded keeps what a name and the Go identifier made from it have in common.
func folded(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}
