package tune

import (
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

const (
	redrawTime = 500 * time.Millisecond
	barSteps   = 100
)

// Progress is the Observer that shows, on a terminal, what tune is doing and
// how much of the search's time has gone. It ignores errors in drawing.
type Progress struct {
	stderr *os.File
	bar    *progressbar.ProgressBar

	mutex   sync.Mutex
	timer   *time.Timer // nil until the search begins, and after Close
	start   time.Time
	allowed time.Duration
}

// NewProgress returns an empty bar, which the caller must close.
func NewProgress(stderr *os.File) *Progress {
	visible := term.IsTerminal(int(stderr.Fd())) && os.Getenv("TERM") != "dumb"
	return &Progress{stderr: stderr, bar: progressbar.NewOptions(barSteps,
		progressbar.OptionSetWriter(stderr), progressbar.OptionSetVisibility(visible), progressbar.OptionSetWidth(24),
		progressbar.OptionSetPredictTime(false), progressbar.OptionShowDescriptionAtLineEnd())}
}

// Status implements Observer.
func (p *Progress) Status(activity string) { p.bar.Describe(activity) }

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
		_ = p.bar.Set(int(min(percent(time.Since(p.start), p.allowed), barSteps-1))) // a full bar is drawn no more
		p.timer.Reset(redrawTime)
	}
}

// Warn implements Observer.
func (p *Progress) Warn(message string) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	_ = p.bar.Clear()
	_, _ = fmt.Fprintln(p.stderr, "specialize: warning:", message)
}

// Close erases the bar.
func (p *Progress) Close() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.timer != nil {
		p.timer.Stop()
	}
	p.timer = nil
	_ = p.bar.Clear()
}
