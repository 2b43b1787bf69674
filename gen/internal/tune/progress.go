package tune

import (
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/pgspecialize/specialize/internal/printable"
	"github.com/pgspecialize/specialize/internal/progress"
)

const redrawTime = 500 * time.Millisecond

// Progress is the Observer that shows, on a terminal, what tune is doing and
// how much of the search's time has gone.
type Progress struct {
	stderr io.Writer
	line   progress.Line

	mutex    sync.Mutex
	activity string
	timer    *time.Timer // nil until the search begins, and after Close
	start    time.Time
	allowed  time.Duration
}

// NewProgress returns an empty bar, which the caller must close.
func NewProgress(stderr io.Writer) *Progress {
	p := &Progress{stderr: stderr, line: progress.Line{Terminal: io.Discard}}
	if progress.Shows(stderr) {
		p.line.Terminal = stderr
	}
	return p
}

// Status implements Observer.
func (p *Progress) Status(activity string) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.activity = activity
	p.draw()
}

// Searching implements Observer.
func (p *Progress) Searching(allowed time.Duration) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.start, p.allowed, p.timer = time.Now(), allowed, time.AfterFunc(redrawTime, p.advance)
}

func (p *Progress) advance() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.timer != nil {
		p.draw()
		p.timer.Reset(redrawTime)
	}
}

func (p *Progress) draw() {
	share := 0.0
	if p.allowed > 0 {
		share = float64(time.Since(p.start)) / float64(p.allowed)
	}
	p.line.Draw(progress.Bar(share) + " " + p.activity)
}

// Warn implements Observer.
func (p *Progress) Warn(message string) {
	fmt.Fprintln(printable.Lines(p.line.Around(p.stderr)), "specialize: warning:", message)
}

// Close erases the bar.
func (p *Progress) Close() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.timer != nil {
		p.timer.Stop()
	}
	p.timer = nil
	p.line.Erase()
}
