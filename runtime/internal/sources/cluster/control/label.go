package control

import (
	"errors"
	"fmt"
	"io/fs"
	"strconv"
	"strings"

	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/wal"
	"github.com/pgspecialize/specialize/runtime/internal/sources/files"
)

// LabelName is the file that marks a base backup.
const LabelName = "backup_label"

// Label says where the replay of a base backup starts. It overrides the control file.
type Label struct {
	Start, Checkpoint wal.LSN
	Timeline          uint32
	FromStandby       bool

	// The start of the backup that an incremental one adds to, or zero.
	Parent         wal.LSN
	ParentTimeline uint32
}

// ReadLabel returns nil for a directory that is not a base backup.
func ReadLabel(dir files.Path) (*Label, error) {
	const maxSize = 8 << 10
	path := dir.Join(LabelName)
	text, err := path.Head(maxSize)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	label, err := parseLabel(string(text))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return label, nil
}

func parseLabel(text string) (_ *Label, err error) {
	lines := map[string][]string{}
	for line := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
		// The user's own label may hold anything, but what comes before it is the server's.
		if name, value, _ := strings.Cut(line, ":"); lines[name] == nil {
			lines[name] = strings.Fields(value)
		}
	}
	word := func(name string, index int) string {
		if index >= len(lines[name]) {
			return ""
		}
		return lines[name][index]
	}
	invalid := func(name string, cause error) {
		if cause != nil && err == nil {
			err = fmt.Errorf("the line %s is missing or invalid", name)
		}
	}
	position := func(name string) wal.LSN {
		lsn, cause := wal.ParseLSN(word(name, 0))
		invalid(name, cause)
		return lsn
	}
	timeline := func(name, digits string, base int) uint32 {
		number, cause := strconv.ParseUint(digits, base, 32)
		invalid(name, cause)
		return uint32(number)
	}
	const start, parent, parentTimeline, timelineDigits = "START WAL LOCATION", "INCREMENTAL FROM LSN", "INCREMENTAL FROM TLI", 8
	segment := word(start, 2)
	label := &Label{
		Start: position(start), Timeline: timeline(start, segment[:min(len(segment), timelineDigits)], 16),
		Checkpoint: position("CHECKPOINT LOCATION"), FromStandby: word("BACKUP FROM", 0) == "standby",
	}
	if lines[parent] != nil {
		label.Parent, label.ParentTimeline = position(parent), timeline(parentTimeline, word(parentTimeline, 0), 10)
	}
	return label, err
}
