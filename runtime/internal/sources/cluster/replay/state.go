package replay

import (
	"bytes"
	"errors"
	"time"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/blocks"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/control"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/wal"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/xact"
)

// state is what the log's events add up to. It raises its errors.
type state struct {
	start   start
	major   int
	target  Target
	horizon wal.LSN // at which the search for the target is given up

	// through says which records are replayed: those whose predecessor starts before it.
	through wal.LSN
	stop    wal.LSN // the end of the last of them, once the target is found

	checkpoint   *control.Checkpoint
	checkpointed wal.LSN // the end of its record
	backupEnd    wal.LSN
	lastOutcome  time.Time

	transactions *xact.Logged
	prepared     map[uint32]bool
	relations    map[blocks.Locator][]fileEvent
	folders      map[blocks.Folder][]folderEvent
}

func newState(from start, major int, target Target) *state {
	s := &state{
		start: from, major: major, target: target, through: wal.Never, transactions: xact.NewLogged(), prepared: map[uint32]bool{},
		relations: map[blocks.Locator][]fileEvent{}, folders: map[blocks.Folder][]folderEvent{},
	}
	if target.Kind == AtLSN {
		s.through, s.stop = target.LSN, target.LSN
	}
	return s
}

// fileEvent is the creation of a relation's file, or its being cut down to some blocks.
type fileEvent struct {
	previous, at wal.LSN
	blocks       uint32
}

// created is the blocks of a creation, which cuts off nothing: under wal_level minimal only the file has the rows.
const created = ^uint32(0)

// folderEvent gives a folder a new file map, or else replaces all that it holds with nothing or a copy.
type folderEvent struct {
	previous, at wal.LSN
	fileMap      []byte
	source       *blocks.Folder
}

// handlers are for the managers whose records are events.
var handlers = [...]func(*state, *wal.Header){
	wal.XLOG: (*state).takeControl, wal.Transaction: (*state).takeTransaction, wal.Storage: (*state).takeStorage,
	wal.CLOG: (*state).takeCommitLog, wal.Database: (*state).takeDatabase, wal.MultiXact: (*state).takeMultixact,
	wal.RelMap: (*state).takeFileMap,
}

// The kinds of record of the manager XLOG.
const (
	shutdownCheckpoint, onlineCheckpoint     = 0x00, 0x10
	backupEnd, parameterChange, restorePoint = 0x50, 0x60, 0x70
)

func isEvent(h *wal.Header) bool {
	switch h.Manager {
	case wal.XLOG:
		return h.Info <= restorePoint
	case wal.Transaction:
		return h.EndsTransaction() || h.Prepares()
	}
	return int(h.Manager) < len(handlers) && handlers[h.Manager] != nil
}

// hasEnough reports whether the log need not be read beyond the record that starts at last.
func (s *state) hasEnough(last wal.LSN) bool { return last != 0 && last >= min(s.through, s.horizon) }

// take reports whether the events after this one may matter. It uses up the event's fields.
func (s *state) take(h *wal.Header) bool {
	if h.Previous >= s.through {
		return false
	}
	if err := fault.Catch(func() { handlers[h.Manager](s, h) }); err != nil {
		fault.Check(h.Blame(err))
	}
	return true
}

func (s *state) stopAfter(h *wal.Header)  { s.through, s.stop = h.Start, h.End }
func (s *state) stopBefore(h *wal.Header) { s.through, s.stop = h.Previous, h.Start }

func (s *state) takeControl(h *wal.Header) {
	switch h.Info {
	case shutdownCheckpoint, onlineCheckpoint:
		if h.Start == s.start.checkpoint {
			s.checkpoint, s.checkpointed = new(control.ParseCheckpoint(h.Main.Bytes(control.CheckpointSize))), h.End
		}
	case backupEnd:
		if wal.LSN(h.Main.Long()) == s.start.backup {
			s.backupEnd = h.End
		}
	case parameterChange:
		const limitsSize, minimal = 20, 0
		if h.Main.Bytes(limitsSize); h.Main.Word() == minimal && !s.start.crashed {
			fault.Check(errMinimal)
		}
	case restorePoint:
		h.Main.Time()
		if name, _, _ := bytes.Cut(h.Main, []byte{0}); s.target.Kind == AtName && string(name) == s.target.Name {
			s.stopAfter(h)
		}
	}
}

var errMinimal = errors.New("wal_level was set to minimal, after which the log does not hold every change: choose an earlier target, or a later backup")

func (s *state) takeTransaction(h *wal.Header) {
	if !h.EndsTransaction() {
		s.prepared[h.Prepared()] = true
		return
	}
	o := h.Outcome(s.major)
	if s.target.Kind == AtTime && o.Time.After(s.target.Time) {
		s.stopBefore(h)
		return
	}
	if s.target.Kind == AtXID && o.XID == s.target.XID {
		s.stopAfter(h)
	}
	s.lastOutcome = o.Time
	delete(s.prepared, o.XID)
	if o.Committed {
		for s.transactions.Commit(o.XID); len(o.Children) > 0; {
			s.transactions.Commit(o.Children.Word())
		}
	}
	for len(o.Dropped) > 0 {
		locator := o.Dropped.Locator()
		s.addFileEvent(locator, h, 0)
		locator.Init = true
		s.addFileEvent(locator, h, 0)
	}
}

func (s *state) addFileEvent(locator blocks.Locator, h *wal.Header, size uint32) {
	s.relations[locator] = append(s.relations[locator], fileEvent{h.Previous, h.Start, size})
}

func (s *state) takeStorage(h *wal.Header) {
	const create, truncate, truncatesMain = 0x10, 0x20, 0x01
	switch h.Info {
	case create:
		locator, fork := h.Main.Locator(), h.Main.Word()
		if locator.Init = fork == wal.InitFork; locator.Init || fork == wal.MainFork {
			s.addFileEvent(locator, h, created)
		}
	case truncate:
		if size, locator := h.Main.Word(), h.Main.Locator(); h.Main.Word()&truncatesMain != 0 {
			s.addFileEvent(locator, h, size)
		}
	default:
		fault.Check(h.Unknown())
	}
}

func (s *state) takeCommitLog(h *wal.Header) {
	const startPage = 0x00
	if h.Info == startPage {
		s.transactions.StartPage(h.Main.Word()) // the low half, where it has 64 bits
	}
}

func (s *state) takeMultixact(h *wal.Header) {
	const create, memberSize = 0x20, 8
	if h.Info != create {
		return
	}
	multixact, offset := h.Main.Word(), h.Main.Word()
	// Only one that was given its id before the checkpoint can have a neighbour in the files.
	if s.checkpoint == nil || int32(multixact-s.checkpoint.NextMulti) < 0 {
		s.transactions.SetOffset(multixact, offset)
	}
	for members := h.Main.Array(memberSize); len(members) > 0; {
		s.transactions.AddMember(multixact, members.Word(), members.Word())
	}
}

func readFolder(main *wal.Fields) blocks.Folder {
	return blocks.Folder{Database: main.Word(), Tablespace: main.Word()}
}

func (s *state) addFolderEvent(folder blocks.Folder, h *wal.Header, e folderEvent) {
	e.previous, e.at = h.Previous, h.Start
	s.folders[folder] = append(s.folders[folder], e)
}

func (s *state) takeDatabase(h *wal.Header) {
	const copyFiles, createEmpty, drop = 0x00, 0x10, 0x20
	switch {
	case h.Info == copyFiles:
		s.addFolderEvent(readFolder(&h.Main), h, folderEvent{source: new(readFolder(&h.Main))})
	case h.Info == drop, h.Info == createEmpty && s.major == 14:
		database := h.Main.Word()
		for tablespaces := h.Main.Array(4); len(tablespaces) > 0; {
			s.addFolderEvent(blocks.Folder{Tablespace: tablespaces.Word(), Database: database}, h, folderEvent{})
		}
	case h.Info != createEmpty: // whose files the log goes on to create one by one
		fault.Check(h.Unknown())
	}
}

func (s *state) takeFileMap(h *wal.Header) {
	s.addFolderEvent(readFolder(&h.Main), h, folderEvent{fileMap: append([]byte{}, h.Main.Array(1)...)})
}
