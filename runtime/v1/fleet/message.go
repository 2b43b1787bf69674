package fleet

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
)

// header starts every message. The records of a batch are trusted as memory, so nothing is read before this is checked.
type header struct {
	Checksum uint32 // of all that follows it
	Step     int32  // that sent it, or noted
	Build    build
	Key      int64
	// Sender is the key of the task that sent it, and Number counts that task's messages.
	Sender, Number int64
}

// failed is the Number of a message that holds a SQLSTATE and an error, in place of the rest of a task's records.
const failed = -1

// noted stands for the step of a note, whichever made it.
const noted = -1

var (
	headerSize = binary.Size(header{})
	castagnoli = crc32.MakeTable(crc32.Castagnoli)
)

func checksum(message []byte) uint32 { return crc32.Checksum(message[4:], castagnoli) }

func seal(h header, body []byte) []byte {
	message, _ := binary.Append(make([]byte, 0, headerSize+len(body)), binary.LittleEndian, h) // the type has a fixed size
	message = append(message, body...)
	binary.LittleEndian.PutUint32(message, checksum(message))
	return message
}

func unseal(message []byte, own build) (h header, body []byte, _ error) {
	if _, err := binary.Decode(message, binary.LittleEndian, &h); err != nil || h.Checksum != checksum(message) {
		return h, nil, errors.New("a batch was damaged between two tasks")
	} else if h.Build != own {
		return h, nil, fmt.Errorf("a batch comes from build %x of the job, but this is build %x: every worker must run the same program", h.Build, own)
	}
	return h, message[headerSize:], nil
}

// tally sums up some messages, in any order.
type tally struct {
	Count, Bytes int64
	Checksums    uint64
}

func tallyOf(message []byte) tally {
	return tally{1, int64(len(message)), uint64(binary.LittleEndian.Uint32(message))}
}

func (t tally) plus(other tally) tally {
	return tally{t.Count + other.Count, t.Bytes + other.Bytes, t.Checksums + other.Checksums}
}
