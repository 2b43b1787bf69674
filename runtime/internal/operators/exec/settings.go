package exec

import (
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/pgspecialize/specialize/runtime/internal/options"
	"github.com/pgspecialize/specialize/runtime/internal/values/zone"
)

// askedZone returns the zone that the options name, or UTC.
func (q *query) askedZone() (*time.Location, error) {
	if name := q.options.TimeZone; name == "" || name == options.SourceZone {
		return time.UTC, nil
	}
	location, err := zone.Setting(q.options.TimeZone)
	if err != nil {
		return nil, fmt.Errorf("--timezone: %w", err)
	}
	return location, nil
}

// settleZone takes the source's zone if that was asked for. If none was, it
// prepares the warning for an answer that turns out to depend on it.
func (q *query) settleZone(stored string) (err error) {
	switch asked := q.options.TimeZone; {
	case asked == options.SourceZone && stored == "":
		return errors.New("--timezone source: the source does not record a time zone: name one")
	case asked == options.SourceZone:
		q.settings.Zone, err = zone.Setting(stored)
		if err != nil {
			return fmt.Errorf("--timezone source: %w", err)
		}
	case asked != "":
	case stored == "":
		q.settings.DoubtZone = q.warning("the answer depends on the time zone, which the source does not record: " +
			"UTC was assumed (set --timezone)")
	default:
		q.settings.DoubtZone = sync.OnceFunc(func() {
			if !isUTC(stored) {
				q.warn(fmt.Sprintf("the answer depends on the time zone: UTC was used, but the source's is %q "+
					"(set --timezone source, or --timezone UTC)", stored))
			}
		})
	}
	return nil
}

func isUTC(name string) bool {
	location, err := zone.Setting(name)
	if err != nil {
		return false
	}
	offset, constant := zone.Of(location).Constant()
	return constant && offset == 0
}

// settleCollation is settleZone for the default collation, on which the source has the last word.
func (q *query) settleCollation(stored string) {
	switch asked := q.options.Collation; {
	case stored == "" && asked == "":
		q.settings.DoubtCollation = q.warning("the answer depends on the database's collation, which the source does not record: " +
			"C was assumed (set --collation, such as en_US.UTF-8 or C)")
	case stored == "":
		q.settings.Collation = asked
	case asked != "" && asked != stored:
		q.settings.DoubtCollation = q.warning(fmt.Sprintf("the answer depends on the database's collation: "+
			"the source's %q was used, not --collation %q (write COLLATE to choose another)", stored, asked))
	}
}

func (q *query) warning(message string) func() { return sync.OnceFunc(func() { q.warn(message) }) }
