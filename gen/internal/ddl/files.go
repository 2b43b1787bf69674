package ddl

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"

	"github.com/pgspecialize/specialize/gen/internal/diag"
	"github.com/pgspecialize/specialize/gen/internal/sqlparse"
)

// ReadFiles reads files, migration folders and globs, leaving out down migrations.
func ReadFiles(paths []string) ([]*diag.File, error) {
	var files []*diag.File
	var errs []error
	for _, path := range paths {
		names, err := sqlFiles(path)
		errs = append(errs, err)
		for _, name := range names {
			text, err := ReadText(name)
			errs = append(errs, err)
			files = append(files, &diag.File{Name: name, Text: upOnly(text)})
		}
	}
	return files, errors.Join(errs...)
}

// ReadText reads a file of SQL. It also reads UTF-16, which is what PowerShell's > writes. It refuses
// binary data, in which no statement would be found and so no error.
func ReadText(name string) (string, error) {
	data, err := os.ReadFile(name)
	if err != nil {
		return "", err
	}
	return DecodeText(name, data)
}

// DecodeText is ReadText for what has been read already.
func DecodeText(name string, data []byte) (_ string, err error) {
	if bytes.HasPrefix(data, []byte("\xff\xfe")) || bytes.HasPrefix(data, []byte("\xfe\xff")) {
		data, err = unicode.UTF16(unicode.LittleEndian, unicode.ExpectBOM).NewDecoder().Bytes(data)
	}
	if bytes.IndexByte(data, 0) >= 0 {
		return "", fmt.Errorf("%s is not SQL text: if it is a dump, `specialize schema` prints its tables", name)
	}
	return string(data), err
}

// sqlFiles returns path if it is a file, and else its migrations in version order.
func sqlFiles(path string) (names []string, err error) {
	info, err := os.Stat(path)
	problem := "no .sql files in this folder"
	switch {
	case err != nil && isPattern(path):
		problem = "no .sql files match this pattern"
		names, err = matchingFiles(path)
	case err == nil && info.IsDir():
		names, err = filesUnder(path)
	case err == nil:
		names = []string{path}
	}
	if err != nil {
		return nil, err
	} else if len(names) == 0 {
		return nil, fmt.Errorf("%s: %s", path, problem)
	}
	digits := regexp.MustCompile(`\d+`)
	version := func(name string) string { // 2 sorts before 10
		return digits.ReplaceAllStringFunc(name, func(number string) string { return fmt.Sprintf("%032s", number) })
	}
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(version(a), version(b)) })
	return names, nil
}

// filesUnder returns the migrations in a folder and below it. Those under testdata are fixtures.
func filesUnder(dir string) (names []string, err error) {
	err = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return fmt.Errorf("%s: %w", dir, err)
		case name == ".":
		case entry.IsDir() && (isHidden(entry.Name()) || entry.Name() == "testdata"):
			return fs.SkipDir
		case !entry.IsDir() && !isHidden(entry.Name()) && isMigration(entry.Name()):
			names = append(names, filepath.Join(dir, name))
		}
		return nil
	})
	return names, err
}

func isHidden(base string) bool { return strings.HasPrefix(base, ".") }

func isMigration(base string) bool {
	base = strings.ToLower(base)
	return strings.HasSuffix(base, ".sql") && !strings.HasSuffix("."+base, ".down.sql")
}

// upOnly blanks the down parts of a goose, dbmate, tern or sql-migrate file, so that
// what is left keeps its line numbers.
func upOnly(text string) string {
	var kept strings.Builder
	down := false
	for line := range strings.Lines(text) {
		content := strings.TrimRight(line, "\r\n")
		switch marker := markerOf(content); {
		case marker != "":
			down = marker == "down" || down && marker != "up"
			// The tool ends a statement here even if no semicolon does.
			line = ";" + sqlparse.Blank(line, 0, len(content))[1:]
		case down:
			line = sqlparse.Blank(line, 0, len(content))
		}
		kept.WriteString(line)
	}
	return kept.String()
}

// markerOf returns "up", "down" or "statementend" for a line that says so.
func markerOf(line string) string {
	comment, ok := strings.CutPrefix(strings.TrimLeft(line, " \t\uFEFF"), "--")
	if !ok {
		return ""
	}
	comment = strings.ToLower(strings.TrimSpace(comment))
	if strings.HasPrefix(comment, "-- create above / drop below") {
		return "down"
	}
	for _, tool := range []string{"+goose ", "+migrate ", "migrate:"} {
		if rest, ok := strings.CutPrefix(comment, tool); ok {
			if word, _, _ := strings.Cut(strings.TrimSpace(rest), " "); word == "up" || word == "down" || word == "statementend" {
				return word
			}
		}
	}
	return ""
}
