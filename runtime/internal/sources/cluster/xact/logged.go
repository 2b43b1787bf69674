package xact

import "github.com/pgspecialize/specialize/runtime/internal/table/heap"

const xidsPerPage = heap.PageSize * 4

// Logged is what a replayed log says of transactions, which the files do not know.
// Its zero value knows nothing.
type Logged struct {
	pages    map[uint32]*loggedPage
	updaters map[uint32]uint32 // by multixact
	offsets  map[uint32]uint32 // of the multixacts that the files were about to get
}

// loggedPage stands for one page of pg_xact.
type loggedPage struct {
	committed [xidsPerPage / 8]byte
	fresh     bool // the log started it, so the files have nothing to add
}

// NewLogged returns an empty Logged that can be added to.
func NewLogged() *Logged {
	return &Logged{map[uint32]*loggedPage{}, map[uint32]uint32{}, map[uint32]uint32{}}
}

// StartPage forgets a page of pg_xact, whose ids are about to be used.
func (l *Logged) StartPage(number uint32) { l.pages[number] = &loggedPage{fresh: true} }

// Commit records that a transaction has committed.
func (l *Logged) Commit(xid uint32) {
	page := l.pages[xid/xidsPerPage]
	if page == nil {
		page = new(loggedPage)
		l.pages[xid/xidsPerPage] = page
	}
	page.committed[xid%xidsPerPage/8] |= 1 << (xid % 8)
}

// AddMember records one member of a multixact.
func (l *Logged) AddMember(multixact, xid uint32, mode uint32) {
	if mode >= firstUpdateMode {
		l.updaters[multixact] = xid
	}
}

// SetOffset records where the members of a multixact start, which is where those of the one before it end.
func (l *Logged) SetOffset(multixact, offset uint32) { l.offsets[multixact] = offset }

func (l *Logged) outcome(xid uint32) (committed, known bool) {
	page := l.pages[xid/xidsPerPage]
	if page == nil {
		return false, false
	}
	committed = page.committed[xid%xidsPerPage/8]&(1<<(xid%8)) != 0
	return committed, committed || page.fresh
}
