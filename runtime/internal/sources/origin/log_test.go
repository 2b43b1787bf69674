package origin_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/pgspecialize/specialize/internal/pgtest"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/replay"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/wal"
)

// archived is a backup with an archive of several segments, and restore points before and after most of them.
type archived struct {
	*pgtest.Server
	base, archive string
	early, last   contents
	before        time.Time // the backup, and a change
	segments      []string  // after the early point
	inserted      wal.LSN   // the start of the last record that changes t
}

func newArchived(t *testing.T) *archived {
	a := &archived{Server: pgtest.Start(t, smallSegments)}
	check(t, a.Restart(a.Archiving("wal")))
	a.Run(t, makeT)
	a.before = time.Now()
	a.Run(t, "DELETE FROM t WHERE id = 1")
	a.base, a.archive = must(a.BaseBackup("base", "-Xnone", "--no-manifest"))(t), a.Path("wal")
	a.Run(t, changeT+"SELECT pg_create_restore_point('early')")
	a.early = contentsOf(t, a.Server, "postgres")
	check(t, a.ArchiveAll())
	const segment = "/????????????????????????"
	first := len(glob(t, a.archive+segment))
	a.Run(t, strings.Repeat(changeT, 3))
	check(t, a.ArchiveAll())
	a.inserted = must(wal.ParseLSN(value(t, a.Server, "SELECT pg_current_wal_insert_lsn(); INSERT INTO t VALUES (0, 'last')")))(t)
	check(t, a.ArchiveAll())
	a.last, a.segments = contentsOf(t, a.Server, "postgres"), glob(t, a.archive+segment)[first:]
	return a
}

func TestBadLogs(t *testing.T) {
	t.Parallel()
	a := newArchived(t)
	o, middle, last := at(a.base, a.archive), a.segments[1], a.segments[len(a.segments)-1]
	o.has(t, a.last)
	zero := func(from, to int) func([]byte) []byte {
		return func(b []byte) []byte { clear(b[from:min(to, len(b))]); return b }
	}
	insert := int(a.inserted % (1 << 20))
	for _, c := range []struct {
		file    string
		change  func([]byte) []byte
		problem string
	}{
		{middle, nil, "gap"},
		{middle, flip(300_001), "damaged"},
		{middle, flip(8192 * 9), "invalid header"},
		{middle, zero(8192*9, 8192*10), "damaged"},
		{middle, zero(8192*9, 1<<20), "damaged"},
		{middle, zero(0, 1<<20), "damaged"},
		{middle, func(b []byte) []byte { return b[:500_000] }, "cut short"},
		{middle, func([]byte) []byte { return []byte(strings.Repeat("not a log", 1000)) }, "does not start as"},
		{middle, flip(24), "another cluster"},
		{last, flip(insert + 30), "checksum"},
		{last, zero(insert, insert+8), "invalid length"},
	} {
		altered(t, c.file, c.change, func() {
			o.refuses(t, filepath.Base(c.file), c.problem)
			o.to(named("early")).has(t, a.early)
		})
	}
	altered(t, last, func(b []byte) []byte { return asManager(b, insert, 200) }, func() {
		o.refuses(t, a.inserted.String(), "unknown kind", "resource manager 200")
	})
	o.has(t, a.last)

	at(a.base).refuses(t, "is not consistent", "is missing from", "--wal")
	at(a.base, t.TempDir()).refuses(t, "holds no segments")
	at(a.base, a.Path("nowhere")).refuses(t, a.Path("nowhere"), "no such file")
	o.to(replay.Target{Kind: replay.AtTime, Time: a.before}).refuses(t, "is before", "is consistent")
	o.to(replay.Target{Kind: replay.AtTime, Time: time.Now()}).refuses(t, "is not in the log", "the last transaction ended at")
	o.to(replay.Target{Kind: replay.AtLSN, LSN: 1}).refuses(t, "0/1", "is before")
	o.to(replay.Target{Kind: replay.AtLSN, LSN: 1 << 40}).refuses(t, "100/0", "is not in the log")
	o.to(replay.Target{Kind: replay.AtXID, XID: 3}).refuses(t, "transaction 3", "is not in the log")

	other := pgtest.Start(t, smallSegments)
	check(t, other.Stop())
	at(a.base, filepath.Join(other.DataDir, "pg_wal")).refuses(t, other.DataDir, "another cluster")

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, _, err := o.read(ctx, false, "t"); !errors.Is(err, context.Canceled) {
		t.Error("with a cancelled context, got", err)
	}
}

// asManager gives a record that lies within one page another resource manager, and the checksum for that.
func asManager(segment []byte, offset int, manager byte) []byte {
	record, table := segment[offset:][:binary.LittleEndian.Uint32(segment[offset:])], crc32.MakeTable(crc32.Castagnoli)
	record[17] = manager
	binary.LittleEndian.PutUint32(record[20:], crc32.Update(crc32.Checksum(record[24:], table), table, record[:20]))
	return segment
}

func gzipped(t *testing.T, data []byte) []byte {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	must(w.Write(data))(t)
	check(t, w.Close())
	return out.Bytes()
}

func TestArchivesAsTheyAreKept(t *testing.T) {
	t.Parallel()
	a := newArchived(t)
	o, last := at(a.base, a.archive), a.segments[len(a.segments)-1]

	t.Run("a torn page that an image covers", func(t *testing.T) {
		file := filepath.Join(a.base, value(t, a.Server, "SELECT pg_relation_filepath('t')"))
		altered(t, file, func(b []byte) []byte { copy(b[8192*3:], bytes.Repeat([]byte{7}, 4096)); return b[:len(b)-4096] }, func() { o.has(t, a.last) })
		altered(t, file, nil, func() { o.refuses(t, file, "missing") })
		index := filepath.Join(a.base, value(t, a.Server,
			"SELECT pg_relation_filepath(indexrelid) FROM pg_index, pg_class c WHERE indrelid = reltoastrelid AND relname = 't'"))
		atStart := o.to(replay.Target{Kind: replay.AtLSN, LSN: must(wal.ParseLSN(value(t, a.Server, "SELECT redo_lsn + 1100000 FROM pg_control_checkpoint()")))(t)})
		want, _, err := atStart.read(t.Context(), false, "t")
		check(t, err)
		altered(t, index, flip(8192+8000), func() { atStart.has(t, want) })
		catalog := filepath.Join(a.base, value(t, a.Server, "SELECT pg_relation_filepath('pg_namespace')"))
		altered(t, catalog, flip(8000), func() { o.refuses(t, catalog, "checksum mismatch") })
	})

	t.Run("a second question reads no log", func(t *testing.T) {
		o.has(t, a.last)
		for _, segment := range a.segments {
			stamp, original := must(os.Stat(segment))(t).ModTime(), must(os.ReadFile(segment))(t)
			check(t, errors.Join(os.WriteFile(segment, make([]byte, len(original)), 0o600), os.Chtimes(segment, stamp, stamp)))
			defer func() { check(t, os.WriteFile(segment, original, 0o600)) }()
		}
		o.has(t, a.last)
		o.to(named("early")).has(t, a.early)
	})

	whole := must(os.ReadFile(last))(t)
	check(t, errors.Join(os.Remove(last), os.WriteFile(a.segments[0]+".gz", gzipped(t, must(os.ReadFile(a.segments[0]))(t)), 0o600), os.Remove(a.segments[0])))
	check(t, os.WriteFile(a.segments[1]+".tmp", []byte("half"), 0o600))
	withoutLast := contents{"t": strings.Replace(a.last["t"], "0|last\n", "", 1)}
	o.has(t, withoutLast)
	for i, c := range []struct {
		content []byte
		want    contents
	}{
		{nil, withoutLast}, {whole[:a.inserted%(1<<20)+20], withoutLast}, {whole[:3*8192], a.last}, {whole, a.last},
		{gzipped(t, whole)[:len(gzipped(t, whole))-20], a.last},
	} {
		t.Run("partial "+strconv.Itoa(i), func(t *testing.T) {
			check(t, os.WriteFile(last+".partial", c.content, 0o600))
			o.has(t, c.want)
		})
	}
}

func TestARecordThatACrashCutOff(t *testing.T) {
	t.Parallel()
	server := pgtest.Start(t, smallSegments)
	check(t, server.Restart(server.Archiving("wal")))
	server.Run(t, makeT)
	o, want := at(must(server.BaseBackup("base", "-Xnone"))(t), server.Path("wal")), contentsOf(t, server, "postgres")
	check(t, server.ArchiveAll())
	// The message ends in the next segment, which is lost.
	lost := value(t, server, "SELECT pg_walfile_name(pg_logical_emit_message(true, 'long', repeat('x', 1500000)))")
	check(t, errors.Join(server.Crash(), os.Remove(filepath.Join(server.DataDir, "pg_wal", lost))))
	at(server.DataDir).has(t, want)
	o.has(t, want)

	check(t, server.Start())
	server.Run(t, changeT)
	check(t, server.ArchiveAll())
	o.has(t, contentsOf(t, server, "postgres"))
}

func TestTheLogOfACrashedCluster(t *testing.T) {
	t.Parallel()
	server := pgtest.Start(t)
	server.Run(t, makeT+changeT+"SELECT pg_switch_wal(); DELETE FROM t WHERE id > 4000")
	want := contentsOf(t, server, "postgres")
	last := must(wal.ParseLSN(value(t, server, "SELECT pg_current_wal_insert_lsn(); INSERT INTO t VALUES (0, 'last')")))(t)
	whole, segment := contentsOf(t, server, "postgres"), value(t, server, "SELECT pg_walfile_name(pg_current_wal_lsn())")
	check(t, server.Crash())
	o, file := at(server.DataDir), filepath.Join(server.DataDir, "pg_wal", segment)
	o.has(t, whole)
	altered(t, file, flip(100), func() { o.refuses(t, file, "damaged") })
	altered(t, file, func(b []byte) []byte { clear(b[last%(16<<20)+30:]); return b }, func() {
		o.has(t, want)
		// An archive that has less than the directory.
		archive := t.TempDir()
		check(t, os.WriteFile(filepath.Join(archive, segment), must(os.ReadFile(file))(t)[:8192], 0o600))
		at(server.DataDir, archive).has(t, want)
	})
}
