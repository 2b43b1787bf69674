package pgbackrest

import (
	"bufio"
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/sha1"
	"errors"
	"io"
	"slices"

	"github.com/pgspecialize/specialize/runtime/internal/sources/files"
	"github.com/pgspecialize/specialize/runtime/internal/sources/readers"
)

// An encrypted file is this mark, a salt, and AES-256 in CBC mode, as `openssl enc -md sha1` writes it.
const saltMark = "Salted__"

var errUndecipherable = errors.New("it cannot be decrypted: it is damaged, or cut short")

// decrypt returns a stream's content. With no passphrase it is not encrypted.
func decrypt(stream io.Reader, passphrase string) (io.Reader, error) {
	if passphrase == "" {
		return stream, nil
	}
	const keySize, bufferSize = 32, 64 << 10
	buffered := bufio.NewReaderSize(stream, bufferSize)
	header := make([]byte, aes.BlockSize)
	_, err := io.ReadFull(buffered, header)
	salt, marked := bytes.CutPrefix(header, []byte(saltMark))
	if err != nil || !marked {
		return nil, errors.Join(errUndecipherable, err)
	}
	var material, digest []byte
	for len(material) < keySize+aes.BlockSize {
		sum := sha1.Sum(slices.Concat(digest, []byte(passphrase), salt))
		digest, material = sum[:], append(material, sum[:]...)
	}
	block, _ := aes.NewCipher(material[:keySize]) // fails only for a key of the wrong size
	return &decrypter{stream: buffered, mode: cipher.NewCBCDecrypter(block, material[keySize:][:aes.BlockSize])}, nil
}

type decrypter struct {
	stream         *bufio.Reader
	mode           cipher.BlockMode
	buffer, unread []byte
	ended          bool
}

func (d *decrypter) Read(p []byte) (int, error) {
	for len(d.unread) == 0 {
		if d.ended {
			return 0, io.EOF
		}
		if err := d.fill(); err != nil {
			return 0, err
		}
	}
	n := copy(p, d.unread)
	d.unread = d.unread[n:]
	return n, nil
}

// fill holds a block back until it knows whether that is the last, which has the padding.
func (d *decrypter) fill() error {
	text, err := d.stream.Peek(d.stream.Size())
	switch {
	case err == nil:
		text = text[:len(text)-aes.BlockSize]
	case err != io.EOF: // a wrapped one is a failure to read
		return err
	case len(text) == 0 || len(text)%aes.BlockSize != 0:
		return errUndecipherable
	}
	d.buffer = slices.Grow(d.buffer[:0], len(text))[:len(text)]
	d.mode.CryptBlocks(d.buffer, text)
	_, _ = d.stream.Discard(len(text)) // they are buffered
	padding := 0
	if err != nil {
		last := d.buffer[len(text)-1:]
		if padding = int(last[0]); padding == 0 || padding > aes.BlockSize || !bytes.HasSuffix(d.buffer, bytes.Repeat(last, padding)) {
			return errUndecipherable
		}
	}
	d.unread, d.ended = d.buffer[:len(text)-padding], err != nil
	return nil
}

// deciphered is a folder whose files are decrypted as they are streamed.
type deciphered struct {
	files.View
	passphrase string
}

func (d deciphered) Stream(name string, offset, size int64) (io.ReadCloser, error) {
	stream, err := d.View.Stream(name, offset, size)
	if err != nil {
		return nil, err
	}
	content, err := decrypt(stream, d.passphrase)
	if err != nil {
		return nil, errors.Join(err, stream.Close())
	}
	return readers.Closing(content, stream), nil
}
