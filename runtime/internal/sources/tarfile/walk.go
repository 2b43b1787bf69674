package tarfile

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path"
	"strconv"
	"strings"
)

// member is where a file's content lies, before any compression.
type member struct{ Offset, Size int64 }

// cursor goes forward through a tar file.
type cursor struct {
	stream io.Reader // an io.Seeker if the file is not compressed
	offset int64
}

func (c *cursor) Read(p []byte) (int, error) {
	n, err := c.stream.Read(p)
	c.offset += int64(n)
	if errors.Is(err, io.EOF) {
		if n > 0 {
			return n, nil
		}
		err = fmt.Errorf("the tar file is cut short at its offset %d", c.offset)
	}
	return n, err
}

func (c *cursor) skipTo(offset int64) (err error) {
	if seeker, ok := c.stream.(io.Seeker); ok {
		c.offset, err = seeker.Seek(offset, io.SeekStart)
	} else {
		_, err = io.CopyN(io.Discard, c, offset-c.offset)
	}
	return err
}

// The kinds of member that matter. Symbolic links are never followed.
const (
	plainFile, oldPlainFile = '0', 0
	hardLink, sparseFile    = '1', 'S'
	longName, longLink      = 'L', 'K'
	extendedHeader          = 'x'
)

// walk lists the files. It calls visit with the cursor at the content of each.
func (c *cursor) walk(visit func(name string, m member) error) (map[string]member, error) {
	members := map[string]member{}
	for next := (Header{}); ; { // what special members have said of the next one
		var block [BlockSize]byte
		if _, err := io.ReadFull(c, block[:]); err != nil {
			return nil, err
		} else if block == [BlockSize]byte{} {
			return members, nil
		}
		h, ok := ParseHeader(&block)
		if !ok {
			return nil, fmt.Errorf("the tar header at offset %d fails its checksum", c.offset-BlockSize)
		}
		start := c.offset
		var err error
		if h.kind == longName || h.kind == longLink || h.kind == extendedHeader {
			err = next.extend(h, c)
		} else {
			h = Header{cmp.Or(next.Name, h.Name), cmp.Or(next.Size, h.Size), cmp.Or(next.kind, h.kind), cmp.Or(next.link, h.link)}
			next, err = Header{}, h.enter(members, start, visit)
		}
		if err == nil {
			err = c.skipTo(start + Padded(h.Size))
		}
		if err != nil {
			return nil, err
		}
	}
}

func (h Header) enter(members map[string]member, offset int64, visit func(string, member) error) error {
	name := path.Clean(h.Name)
	if path.IsAbs(name) || strings.HasPrefix(name+"/", "../") {
		return fmt.Errorf("the path of member %q leads outside the tar file", h.Name)
	}
	switch h.kind {
	case plainFile, oldPlainFile:
		members[name] = member{offset, h.Size}
		return visit(name, members[name])
	case hardLink:
		if target, ok := members[path.Clean(h.link)]; ok {
			members[name] = target
		}
	case sparseFile:
		return fmt.Errorf("member %q is stored as a sparse file, which is not supported: unpack the tar file", h.Name)
	}
	return nil
}

// extend takes in a member that holds what did not fit in the next one's header.
func (h *Header) extend(special Header, content io.Reader) error {
	const maxSize = 1 << 20
	data := make([]byte, min(special.Size, maxSize))
	if _, err := io.ReadFull(content, data); err != nil {
		return err
	}
	switch special.kind {
	case longName:
		h.Name = text(data)
	case longLink:
		h.link = text(data)
	default:
		for line := range strings.Lines(string(data)) {
			_, line, _ = strings.Cut(strings.TrimSuffix(line, "\n"), " ")
			switch key, value, _ := strings.Cut(line, "="); {
			case key == "path":
				h.Name = value
			case key == "linkpath":
				h.link = value
			case key == "size":
				size, _ := strconv.ParseUint(value, 10, 60) // a wrong one leads to no header
				h.Size = int64(size)
			case strings.HasPrefix(key, "GNU.sparse."):
				h.kind = sparseFile
			}
		}
	}
	return nil
}
