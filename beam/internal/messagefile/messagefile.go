// Package messagefile keeps messages in a file whose reader knows whether it is whole.
package messagefile

import (
	"compress/gzip"
	"encoding/gob"
	"errors"
	"io"
	"iter"
)

// Write uses gzip only for its trailer, which has a length and a checksum.
func Write(to io.Writer, messages iter.Seq[[]byte]) error {
	checked, err := gzip.NewWriterLevel(to, gzip.NoCompression)
	if err != nil {
		return err
	}
	encoder := gob.NewEncoder(checked)
	for message := range messages {
		if err := encoder.Encode(message); err != nil {
			return err
		}
	}
	return checked.Close()
}

// Read returns every message, unless it returns an error.
func Read(from io.Reader) (messages [][]byte, _ error) {
	checked, err := gzip.NewReader(from)
	if err != nil {
		return nil, err
	}
	for decoder := gob.NewDecoder(checked); ; {
		var message []byte
		if err := decoder.Decode(&message); errors.Is(err, io.EOF) {
			// To gob a zero is an end too, so it may not have read as far as the checksum.
			_, err := io.Copy(io.Discard, checked)
			return messages, err
		} else if err != nil {
			return nil, err
		}
		messages = append(messages, message)
	}
}
