// Package pgbackrest reads the repositories of pgBackRest.
package pgbackrest

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/pgspecialize/specialize/runtime/internal/sources/cache"
	"github.com/pgspecialize/specialize/runtime/internal/sources/files"
)

// Stanzas returns the names of a repository's stanzas, or none for another folder.
func Stanzas(root files.Path) []string {
	names, _ := root.Join("backup").List() // then it is another folder
	return slices.DeleteFunc(names, func(name string) bool {
		list := root.Join("backup", name, "backup.info")
		return !list.Exists() && !list.Suffixed(".copy").Exists()
	})
}

// Backup is one that a stanza lists.
type Backup struct {
	Label string `json:"-"`
	// Archive is the folder of its cluster's log.
	Archive files.Path `json:"-"`
	// Cache encrypts its entries if the stanza does.
	Cache *cache.Cache `json:"-"`

	Type         string `json:"backup-type"`
	Stop         int64  `json:"backup-timestamp-stop"`
	FirstSegment string `json:"backup-archive-start"`
	StartLSN     string `json:"backup-lsn-start"`
	EndLSN       string `json:"backup-lsn-stop"`
	Cluster      int    `json:"db-id"`

	folder     files.Path // of the stanza
	passphrase string     // of its manifest
}

// cluster is an entry of a stanza's history. The archive's has the system identifier as its id.
type cluster struct {
	ID      uint64 `json:"db-id"`
	System  uint64 `json:"db-system-id"`
	Version string `json:"db-version"`
}

// Backups returns those of a stanza.
func Backups(root files.Path, stanza string, kept *cache.Cache) ([]Backup, error) {
	folder, archives := root.Join("backup", stanza), root.Join("archive", stanza)
	passphrases := userPassphrases()
	list, err := readInfo(folder.Join("backup.info"), passphrases...)
	if err != nil {
		return nil, err
	}
	logs, err := readInfo(archives.Join("archive.info"), passphrases...)
	if err != nil {
		return nil, err
	}
	passphrase, err := list.passphrase()
	logPassphrase, logErr := logs.passphrase()
	if err = cmp.Or(err, logErr); err != nil {
		return nil, err
	}
	if passphrase != "" {
		kept = kept.Encrypted(passphrase)
	}
	var backups []Backup
	for _, label := range slices.Sorted(maps.Keys(list.sections["backup:current"])) {
		b, err := decode[Backup](list, "backup:current", label)
		if err != nil {
			return nil, err
		}
		archive, err := archiveOf(list, logs, b.Cluster)
		if err = cmp.Or(err, checkInside(list, label)); err != nil {
			return nil, err
		}
		b.Label, b.Cache, b.folder, b.passphrase = label, kept, folder, passphrase
		b.Archive = files.Path{System: deciphered{archives.Join(archive).View(), logPassphrase}}
		backups = append(backups, b)
	}
	return backups, nil
}

// archiveOf returns the name of the folder with a cluster's log. The two histories may number their clusters differently.
func archiveOf(list, logs *info, id int) (string, error) {
	const history = "db:history"
	wanted, err := decode[cluster](list, history, strconv.Itoa(id))
	newest := -1
	for key := range logs.sections[history] {
		c, decodeErr := decode[cluster](logs, history, key)
		if number, _ := strconv.Atoi(key); cmp.Or(c.System, c.ID) == wanted.System && c.Version == wanted.Version && newest != id && (number > newest || number == id) {
			newest = number
		}
		err = cmp.Or(err, decodeErr)
	}
	if err == nil && newest < 0 {
		err = fmt.Errorf("%s is of another cluster: it lists none with the system identifier %d", logs.path, wanted.System)
	}
	name := fmt.Sprintf("%s-%d", wanted.Version, newest)
	return name, cmp.Or(err, checkInside(logs, name))
}

func checkInside(from *info, path string) error {
	if !filepath.IsLocal(path) {
		return fmt.Errorf("%s: the path %q leads outside the repository", from.path, path)
	}
	return nil
}
