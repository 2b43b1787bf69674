package program

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/pgspecialize/specialize/runtime/internal/memory"
)

const (
	quietTime  = time.Second // a shorter run shows no bar
	redrawTime = 100 * time.Millisecond
	barCells   = 24
	eraseLine  = "\r\x1b[K"
)

// progressBar draws the current scan on one line of a terminal.
type progressBar struct {
	terminal io.Writer

	mutex     sync.Mutex
	nextDraw  time.Time
	scanStart time.Time
	done      int64
	visible   bool
}

func newProgressBar(terminal io.Writer, now time.Time) *progressBar {
	return &progressBar{terminal: terminal, nextDraw: now.Add(quietTime), scanStart: now}
}

func (p *progressBar) update(now time.Time, done, total int64) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if done < p.done {
		p.scanStart = now
	}
	p.done = done
	if elapsed := now.Sub(p.scanStart); now.After(p.nextDraw) && elapsed > 0 && done > 0 {
		p.nextDraw, p.visible = now.Add(redrawTime), true
		fmt.Fprint(p.terminal, eraseLine+describeProgress(done, total, elapsed))
	}
}

func describeProgress(done, total int64, elapsed time.Duration) string {
	rate := float64(done) / elapsed.Seconds()
	if total < done {
		return fmt.Sprintf("%s  %s/s", memory.Size(done), memory.Size(rate))
	}
	filled := int(float64(done) / float64(total) * barCells)
	left := time.Duration(float64(total-done) / rate * float64(time.Second))
	return fmt.Sprintf("[%-*s] %s of %s  %s/s  %s left", barCells, strings.Repeat("=", filled),
		memory.Size(done), memory.Size(total), memory.Size(rate), left.Round(time.Second))
}

// around returns a writer to the same terminal that erases the bar first.
func (p *progressBar) around(writer io.Writer) io.Writer { return erasingWriter{p, writer} }

type erasingWriter struct {
	bar    *progressBar
	writer io.Writer
}

func (w erasingWriter) Write(text []byte) (int, error) {
	w.bar.mutex.Lock()
	defer w.bar.mutex.Unlock()
	if w.bar.visible {
		w.bar.visible = false
		fmt.Fprint(w.bar.terminal, eraseLine)
	}
	return w.writer.Write(text)
}

func (p *progressBar) erase() { _, _ = p.around(io.Discard).Write(nil) }
