package tune

import (
	"fmt"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// Progress shows, on a terminal, what tune is doing and how much of its time has gone.
type Progress struct {
	stderr *os.File
	bar    *progressbar.ProgressBar
	start  time.Time
}

// NewProgress returns a bar that fills in the time allowed.
func NewProgress(stderr *os.File, allowed time.Duration) *Progress {
	visible := term.IsTerminal(int(stderr.Fd())) && os.Getenv("TERM") != "dumb"
	return &Progress{stderr, progressbar.NewOptions64(max(allowed.Milliseconds(), 2),
		progressbar.OptionSetWriter(stderr), progressbar.OptionSetVisibility(visible), progressbar.OptionSetWidth(24),
		progressbar.OptionSetPredictTime(false), progressbar.OptionShowDescriptionAtLineEnd()), time.Now()}
}

// Status redraws the bar. Failing to draw is no reason to stop tuning.
func (p *Progress) Status(activity string) {
	_ = p.bar.Set64(min(time.Since(p.start).Milliseconds(), p.bar.GetMax64()-1)) // a full bar is drawn no more
	p.bar.Describe(activity)
}

// Warn prints a warning above the bar.
func (p *Progress) Warn(message string) {
	p.Erase()
	_, _ = fmt.Fprintln(p.stderr, "specialize: warning:", message)
}

// Erase clears the bar's line.
func (p *Progress) Erase() { _ = p.bar.Clear() }
