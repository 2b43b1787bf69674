package decompress

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/pgspecialize/specialize/runtime/internal/sources/readers"
)

// unzip reads the one file of a zip archive. The list of files is at the end,
// so an archive that is not to be had whole is saved first.
func unzip(stream io.Reader, whole *io.SectionReader) (io.ReadCloser, error) {
	saved := &readers.Saved{SectionReader: whole, Closer: io.NopCloser(nil)}
	if whole == nil {
		var err error
		saved, err = readers.Save(stream)
		if err != nil {
			return nil, err
		}
	}
	content, err := openOnlyFile(saved.SectionReader)
	if err != nil {
		return nil, errors.Join(err, saved.Close())
	}
	return struct {
		io.Reader
		io.Closer
	}{readers.Func(func(p []byte) (int, error) {
		n, err := content.Read(p)
		if err != nil && !errors.Is(err, io.EOF) {
			err = errBadZip(err)
		}
		return n, err
	}), saved}, nil
}

func errBadZip(err error) error {
	return fmt.Errorf("the zip archive is cut short or damaged: %w", err)
}

func openOnlyFile(whole *io.SectionReader) (io.Reader, error) {
	archive, err := zip.NewReader(whole, whole.Size())
	if err != nil {
		return nil, errBadZip(err)
	}
	var only *zip.File
	for _, file := range archive.File {
		switch name := file.Name; {
		case name == "[Content_Types].xml", name == "mimetype":
			return nil, errors.New("the file is a workbook or a document: save the table as CSV")
		case file.Mode().IsDir(), strings.HasPrefix(name, "__MACOSX/"), path.Base(name) == ".DS_Store":
		case only != nil:
			return nil, fmt.Errorf("the zip archive holds several files, such as %q and %q: extract it", only.Name, name)
		default:
			only = file
		}
	}
	const encrypted = 1
	switch {
	case only == nil:
		return nil, errors.New("the zip archive holds no file")
	case only.Flags&encrypted != 0:
		return nil, errors.New("the zip archive is encrypted: extract it")
	}
	content, err := only.Open()
	if err != nil {
		return nil, fmt.Errorf("%q cannot be read from the zip archive (%w): extract it", only.Name, err)
	}
	return content, nil
}
