// Package progress draws a status line on a terminal. It is no library because
// every built program links it, and the usual one brings net/http.
package progress

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"

	"golang.org/x/term"
)

const (
	barCells  = 24
	eraseLine = "\r\x1b[K"
)

// Shows reports whether writer is a terminal that can redraw a line.
func Shows(writer io.Writer) bool {
	file, ok := writer.(*os.File)
	return ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

// Bar returns a bar that is filled to a share between 0 and 1.
func Bar(share float64) string {
	return fmt.Sprintf("[%-*s]", barCells, strings.Repeat("=", int(min(max(share, 0), 1)*barCells)))
}

// Line is the last line of a terminal. It is safe for concurrent use, and ignores errors in drawing.
type Line struct {
	Terminal io.Writer

	mutex   sync.Mutex
	visible bool
}

// Draw replaces the line's text.
func (l *Line) Draw(text string) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.visible = true
	fmt.Fprint(l.Terminal, eraseLine+text)
}

// Erase leaves the line empty.
func (l *Line) Erase() { _, _ = l.Around(io.Discard).Write(nil) }

// Around returns a writer to the same terminal that erases the line first.
func (l *Line) Around(writer io.Writer) io.Writer { return erasingWriter{l, writer} }

type erasingWriter struct {
	line   *Line
	writer io.Writer
}

func (w erasingWriter) Write(text []byte) (int, error) {
	w.line.mutex.Lock()
	defer w.line.mutex.Unlock()
	if w.line.visible {
		w.line.visible = false
		fmt.Fprint(w.line.Terminal, eraseLine)
	}
	return w.writer.Write(text)
}
