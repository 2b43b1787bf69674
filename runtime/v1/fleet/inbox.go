package fleet

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"slices"

	"github.com/pgspecialize/specialize/runtime/internal/base/tempfile"
)

// inbox keeps the messages that a task is given. A runner hands them over once and in any
// order, while a join wants one side first, and a recursion wants it again and again.
type inbox struct {
	bySender map[int][]letter // by step
	room     int64            // the bytes that may yet stay in memory
	tempDir  string
	file     *os.File
	fileSize int64
}

// letter is the body of a message, or where the file has it.
type letter struct {
	sender, number int64
	body           []byte
	offset         int64
	size           int
}

func (in *inbox) add(h header, body []byte) (err error) {
	l := letter{sender: h.Sender, number: h.Number, offset: in.fileSize, size: len(body)}
	if in.room >= int64(len(body)) {
		in.room -= int64(len(body))
		l.body = aligned(len(body))
		copy(l.body, body)
	} else if err := in.spill(body); err != nil {
		return err
	}
	in.bySender[int(h.Step)] = append(in.bySender[int(h.Step)], l)
	return nil
}

// aligned returns memory that records can lie in. Go aligns only a size that is a multiple of 8.
func aligned(size int) []byte { return make([]byte, size, (size+7)&^7) }

func (in *inbox) spill(body []byte) (err error) {
	if in.file == nil {
		if in.file, err = tempfile.Create(in.tempDir); err != nil {
			return err
		}
	}
	if _, err := in.file.WriteAt(body, in.fileSize); err != nil {
		return fmt.Errorf("%w (free some space, choose another --temp-dir, or raise --memory)", err)
	}
	in.fileSize += int64(len(body))
	return nil
}

// sort puts each step's messages in an order that does not depend on the runner.
func (in *inbox) sort() {
	for _, letters := range in.bySender {
		slices.SortFunc(letters, func(a, b letter) int { return cmp.Or(cmp.Compare(a.sender, b.sender), cmp.Compare(a.number, b.number)) })
	}
}

// read returns the body of a step's ith message, which it may put in buffer.
func (in *inbox) read(step, i int, buffer *[]byte) ([]byte, error) {
	l := in.bySender[step][i]
	if l.body != nil {
		return l.body, nil
	}
	if len(*buffer) < l.size {
		*buffer = aligned(l.size)
	}
	_, err := in.file.ReadAt((*buffer)[:l.size], l.offset)
	return (*buffer)[:l.size], err
}

func (in *inbox) close() {
	if in.file != nil {
		_ = in.file.Close() // which removes it, and nothing in it is wanted
	}
}

// decodeAll returns the messages of a step that sends values of one type, as JSON.
func decodeAll[T any](in *inbox, step int) ([]T, error) {
	var buffer []byte
	values := make([]T, len(in.bySender[step]))
	for i := range values {
		body, err := in.read(step, i, &buffer)
		if err == nil {
			err = json.Unmarshal(body, &values[i])
		}
		if err != nil {
			return nil, err
		}
	}
	return values, nil
}

// decodeOne is decodeAll for a step that sends one value.
func decodeOne[T any](in *inbox, step int) (value T, _ error) {
	values, err := decodeAll[T](in, step)
	if len(values) == 0 {
		return value, cmp.Or(err, errLost)
	}
	return values[0], nil
}
