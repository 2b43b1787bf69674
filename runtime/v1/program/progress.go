package program

import (
	"fmt"
	"io"
	"time"

	"github.com/pgspecialize/specialize/internal/progress"
	"github.com/pgspecialize/specialize/runtime/internal/base/memory"
)

const (
	quietTime  = time.Second // a shorter run shows no bar
	redrawTime = 100 * time.Millisecond
)

// scanProgress shows how far the current scan has come. One goroutine at a time updates it.
type scanProgress struct {
	progress.Line
	nextDraw  time.Time
	scanStart time.Time
	done      int64
}

func newScanProgress(terminal io.Writer, now time.Time) *scanProgress {
	return &scanProgress{Line: progress.Line{Terminal: terminal}, nextDraw: now.Add(quietTime), scanStart: now}
}

func (p *scanProgress) update(now time.Time, done, total int64) {
	if done < p.done {
		p.scanStart = now
	}
	p.done = done
	if elapsed := now.Sub(p.scanStart); now.After(p.nextDraw) && elapsed > 0 && done > 0 {
		p.nextDraw = now.Add(redrawTime)
		p.Draw(describeProgress(done, total, elapsed))
	}
}

func describeProgress(done, total int64, elapsed time.Duration) string {
	rate := float64(done) / elapsed.Seconds()
	if total < done {
		return fmt.Sprintf("%s  %s/s", memory.Size(done), memory.Size(rate))
	}
	left := time.Duration(float64(total-done) / rate * float64(time.Second))
	return fmt.Sprintf("%s %s of %s  %s/s  %s left", progress.Bar(float64(done)/float64(total)),
		memory.Size(done), memory.Size(total), memory.Size(rate), left.Round(time.Second))
}
