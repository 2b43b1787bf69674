package wal

import (
	"fmt"
	"io"
	"strconv"
	"strings"
)

// Era is the part of a history that one timeline holds.
type Era struct {
	Timeline   uint32
	Start, End LSN
}

// History leads to a timeline, oldest first.
type History []Era

// At returns the timeline that holds a position.
func (h History) At(position LSN) uint32 {
	for _, era := range h {
		if position < era.End {
			return era.Timeline
		}
	}
	return 0
}

// Last returns the timeline that the history leads to.
func (h History) Last() uint32 { return h[len(h)-1].Timeline }

// history returns the way from one timeline to another, or with zero, to the latest.
func (l *listing) history(from, to uint32) (History, error) {
	if to == 0 {
		to = from
		for timeline := range l.histories {
			to = max(to, timeline)
		}
		for _, segment := range l.segments {
			if segment.timeline > to {
				return nil, fmt.Errorf("%s is of a timeline whose file %08X.history is missing: add it, or pass --target-timeline %d",
					segment.path, segment.timeline, to)
			}
		}
	}
	path, found := l.histories[to]
	switch {
	case to == from || to == 1:
		return History{{to, 0, Never}}, nil
	case !found:
		return nil, fmt.Errorf("timeline %d does not exist: there is no file %08[1]X.history", to)
	}
	stream, err := content(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	defer stream.Close()
	const maxSize = 16 << 20
	text, err := io.ReadAll(io.LimitReader(stream, maxSize))
	var history History
	if err == nil {
		history, err = parseHistory(string(text), to)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return history, nil
}

func parseHistory(text string, timeline uint32) (history History, _ error) {
	var last Era
	for i, line := range strings.Split(strings.TrimPrefix(text, "\ufeff"), "\n") {
		words := append(strings.Fields(line), "")
		if words[0] == "" || words[0][0] == '#' {
			continue
		}
		parent, parentErr := strconv.ParseUint(words[0], 10, 32)
		end, endErr := ParseLSN(words[1])
		if parentErr != nil || endErr != nil || uint32(parent) <= last.Timeline || uint32(parent) >= timeline {
			return nil, fmt.Errorf("line %d: want an earlier timeline and the LSN at which it ended", i+1)
		}
		// A timeline can branch off before the one that it names as its parent began.
		for j := range history {
			history[j].Start, history[j].End = min(history[j].Start, end), min(history[j].End, end)
		}
		last = Era{uint32(parent), min(last.End, end), end}
		history = append(history, last)
	}
	if history == nil {
		return nil, fmt.Errorf("it names no parent of timeline %d", timeline)
	}
	return append(history, Era{timeline, last.End, Never}), nil
}
