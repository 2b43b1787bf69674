package pgbackrest

import (
	"bytes"
	"cmp"
	"crypto/sha1"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"

	"github.com/pgspecialize/specialize/runtime/internal/sources/files"
	"github.com/pgspecialize/specialize/runtime/internal/values/chars"
)

// info is one of pgBackRest's own files: sections of keys, whose values are JSON.
type info struct {
	path     files.Path
	sections map[string]map[string]string
}

// readInfo falls back on the file's copy, as pgBackRest does. Any one of the passphrases may open it.
func readInfo(path files.Path, passphrases ...string) (*info, error) {
	var first error
	for _, candidate := range []files.Path{path, path.Suffixed(".copy")} {
		sections, err := readSections(candidate, passphrases)
		if err == nil {
			return &info{candidate, sections}, nil
		}
		first = cmp.Or(first, err)
	}
	return nil, first
}

const passphraseVariable = "PGBACKREST_REPO1_CIPHER_PASS"

// userPassphrases returns those of all the repositories that the environment names.
func userPassphrases() (passphrases []string) {
	variable := regexp.MustCompile(`(?s)^PGBACKREST_REPO\d*_CIPHER_PASS=(.+)`)
	for _, entry := range os.Environ() {
		if match := variable.FindStringSubmatch(entry); match != nil {
			passphrases = append(passphrases, match[1])
		}
	}
	return passphrases
}

func readSections(path files.Path, passphrases []string) (map[string]map[string]string, error) {
	data, err := path.ReadAll()
	if err != nil {
		return nil, err
	}
	if bytes.HasPrefix(data, []byte(saltMark)) {
		data, err = tryPassphrases(data, passphrases)
	}
	var sections map[string]map[string]string
	if err == nil {
		sections, err = parseSections(string(data))
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return sections, nil
}

func tryPassphrases(data []byte, passphrases []string) ([]byte, error) {
	if len(passphrases) == 0 {
		return nil, errors.New("the repository is encrypted: set its passphrase in " + passphraseVariable)
	}
	for _, passphrase := range passphrases {
		if content, err := decrypt(bytes.NewReader(data), passphrase); err == nil {
			if text, err := io.ReadAll(content); err == nil && bytes.HasPrefix(text, []byte("[backrest]")) {
				return text, nil
			}
		}
	}
	return nil, errors.New("the passphrase is wrong, or the file is damaged: check " + passphraseVariable)
}

// parseSections checks the file's checksum, which is that of its content written as one JSON object.
func parseSections(text string) (map[string]map[string]string, error) {
	const own, checksumKey, formatKey, format = "backrest", "backrest-checksum", "backrest-format", "5"
	sections := map[string]map[string]string{}
	object, section, written := []byte("{"), "", ""
	for line := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "[") && strings.HasSuffix(line, "]") {
			section = line[1 : len(line)-1]
			continue
		}
		key, value := splitLine(line)
		if value == "" {
			continue
		}
		if sections[section] == nil {
			sections[section] = map[string]string{}
		}
		sections[section][key] = value
		switch {
		case section == own && key == checksumKey:
			continue
		case section == written:
			object = append(object, ',')
		case written != "":
			object = append(object, "},"...)
			fallthrough
		default:
			object, written = append(chars.AppendJSON(object, section), ":{"...), section
		}
		object = append(append(chars.AppendJSON(object, key), ':'), value...)
	}
	sum := sha1.Sum(append(object, "}}"...))
	switch {
	case sections[own][checksumKey] != `"`+hex.EncodeToString(sum[:])+`"`:
		return nil, errors.New("the file is damaged or cut short: its checksum does not match")
	case sections[own][formatKey] != format:
		return nil, fmt.Errorf("format %.9s of pgBackRest's repositories is not supported, only %s", sections[own][formatKey], format)
	}
	return sections, nil
}

// splitLine allows for a file's name that has an equals sign.
func splitLine(line string) (key, value string) {
	key, value, _ = strings.Cut(line, "=")
	for strings.Contains(value, "=") && !json.Valid([]byte(value)) {
		more, rest, _ := strings.Cut(value, "=")
		key, value = key+"="+more, rest
	}
	return key, value
}

// decode returns a key's value, or the zero value if there is no such key.
func decode[T any](i *info, section, key string) (value T, _ error) {
	if text, found := i.sections[section][key]; found {
		if err := json.Unmarshal([]byte(text), &value); err != nil {
			return value, fmt.Errorf("%s: %q in section %s: %w", i.path, key, section, err)
		}
	}
	return value, nil
}

// passphrase returns the one for the files that this one describes, if they are encrypted.
func (i *info) passphrase() (string, error) { return decode[string](i, "cipher", "cipher-pass") }
