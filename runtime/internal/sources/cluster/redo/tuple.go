package redo

import (
	"encoding/binary"

	"github.com/pgspecialize/specialize/runtime/internal/fault"
)

// The layout of a tuple's header.
const (
	xminAt, xmaxAt, commandAt, successorAt = 0, 4, 8, 12
	mask2At, maskAt, startAt               = 18, 20, 22

	tupleHeaderSize = 23
)

// The bits of its two masks.
const (
	keyShareLock  = 0x0010
	comboCommand  = 0x0020
	exclusiveLock = 0x0040
	lockOnly      = 0x0080
	xmaxIsMulti   = 0x1000
	xmaxHints     = 0x0c00
	moved         = 0xc000

	keysUpdated = 0x2000
	hotUpdated  = 0x4000
)

type tuple []byte

func (t tuple) setWord(at int, to uint32) { binary.LittleEndian.PutUint32(t[at:], to) }
func (t tuple) half(at int) uint16        { return binary.LittleEndian.Uint16(t[at:]) }
func (t tuple) setHalf(at int, to uint16) { binary.LittleEndian.PutUint16(t[at:], to) }

func (t tuple) setBits(at int, bits uint16, on bool) {
	if t.setHalf(at, t.half(at)&^bits); on {
		t.setHalf(at, t.half(at)|bits)
	}
}

func (t tuple) setSuccessor(block uint32, item uint16) {
	t.setHalf(successorAt, uint16(block>>16))
	t.setHalf(successorAt+2, uint16(block))
	t.setHalf(successorAt+4, item)
}

// forgetCommand stands for the command's number, which is not logged.
func (t tuple) forgetCommand() {
	t.setWord(commandAt, 0)
	t.setBits(maskAt, comboCommand, false)
}

// setLocks takes the log's form of the bits that say what xmax is.
func (t tuple) setLocks(bits byte) {
	t.setBits(maskAt, xmaxHints|moved, false)
	for i, bit := range [...]uint16{xmaxIsMulti, lockOnly, exclusiveLock, keyShareLock} {
		t.setBits(maskAt, bit, bits&(1<<i) != 0)
	}
	t.setBits(mask2At, keysUpdated, bits&0x10 != 0)
}

func (t tuple) isOnlyLocked() bool {
	mask := t.half(maskAt)
	return mask&lockOnly != 0 || mask&(xmaxIsMulti|exclusiveLock|keyShareLock) == exclusiveLock
}

// data returns what follows the header and the bitmap of NULLs.
func (t tuple) data() []byte {
	if start := int(t[startAt]); start < tupleHeaderSize || start > len(t) {
		panic(fault.Corruptf("a row has an invalid header"))
	}
	return t[t[startAt]:]
}
