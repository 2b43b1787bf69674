package main

import (
	"fmt"
	"io"
	"regexp"
	"strings"
	"time"
)

// A system's own clock leaves out starting its process and opening its database.
const (
	usOwnClock     = us + ", own clock"
	duckDBOwnClock = duckDB + ", own clock"
)

var (
	statsTime = regexp.MustCompile(`(?m)^time: (\S+)s$`)
	timerTime = regexp.MustCompile(`Run Time \(s\): real (\S+)`)
)

// ownClocks returns specialize and DuckDB as they time themselves. They go after everyone's contenders.
func (d *dataset) ownClocks(q query) []contender {
	var duck []string
	return []contender{
		{name: usOwnClock, timed: func() (time.Duration, error) {
			stats, err := d.execute(nil, io.Discard, d.command, "query", d.directory(), q.sql, "--format=copy", "--stats")
			if err != nil {
				return 0, err
			}
			return reportedTime(statsTime, stats)
		}},
		{name: duckDBOwnClock, peer: true, prepare: func() (err error) {
			duck, err = d.duckCommand(q.sql, d.duckTables(0), "-c", ".timer on")
			return err
		}, timed: func() (time.Duration, error) {
			var output strings.Builder
			if _, err := d.execute(nil, &output, duck...); err != nil {
				return 0, err
			}
			return reportedTime(timerTime, output.String())
		}},
	}
}

// reportedTime reads the duration that a pattern captures, but for its final s.
func reportedTime(pattern *regexp.Regexp, output string) (time.Duration, error) {
	match := pattern.FindStringSubmatch(output)
	if match == nil {
		return 0, fmt.Errorf("no time in %.200q", output)
	}
	return time.ParseDuration(match[1] + "s")
}
