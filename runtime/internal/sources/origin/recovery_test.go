package origin_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/pgspecialize/specialize/internal/pgtest"
	"github.com/pgspecialize/specialize/internal/pgtest/churn"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/replay"
	"github.com/pgspecialize/specialize/runtime/internal/sources/cluster/wal"
)

// mark returns a target at the present moment, and the server's setting for it.
func mark(t *testing.T, server *pgtest.Server, kind replay.TargetKind, random *rand.Rand) (replay.Target, string) {
	t.Helper()
	target := replay.Target{Kind: kind}
	switch kind {
	case replay.AtTime:
		now := value(t, server, "SELECT clock_timestamp()")
		target.Time = must(time.Parse("2006-01-02 15:04:05Z07", now))(t)
		return target, fmt.Sprintf("recovery_target_time = '%s'", now)
	case replay.AtLSN:
		target.LSN = must(wal.ParseLSN(value(t, server, "SELECT pg_current_wal_insert_lsn()")))(t) + wal.LSN(random.IntN(20000))
		return target, fmt.Sprintf("recovery_target_lsn = '%s'", target.LSN)
	case replay.AtXID:
		xid := value(t, server, "INSERT INTO queue DEFAULT VALUES RETURNING txid_current()")
		target.XID = uint32(must(strconv.Atoi(xid))(t))
		return target, "recovery_target_xid = " + xid
	}
	target.Name = fmt.Sprint("point ", random.Uint64())
	server.Run(t, fmt.Sprintf("SELECT pg_create_restore_point('%s')", target.Name))
	return target, fmt.Sprintf("recovery_target_name = '%s'", target.Name)
}

func TestEveryTargetEqualsARealRecovery(t *testing.T) {
	t.Parallel()
	pgtest.EachVersion(t, func(t *testing.T, install pgtest.Installation) {
		t.Parallel()
		seed, count := uint64(install.Major), 4
		if install.Major == pgtest.Newest {
			count = 20
		}
		server := install.Start(t, smallSegments)
		if install.Major%2 == 1 {
			check(t, errors.Join(server.Stop(), server.Admin("pg_checksums", "--disable", "-N")))
		}
		check(t, server.Restart(server.Archiving("wal")+"\nshared_buffers = 1MB\nmax_wal_size = 1GB"))
		server.Run(t, churn.Schema)
		var base string
		targets, random := map[string]replay.Target{"": {}}, rand.New(rand.NewPCG(seed, 0))
		churn.Run(t, server, seed, func() {
			base = must(server.BaseBackup("base", "-Xnone", "--max-rate=32M"))(t)
			for i := range count {
				time.Sleep(time.Duration(random.IntN(100)) * time.Millisecond)
				target, setting := mark(t, server, replay.AtTime+replay.TargetKind(i%4), random)
				targets[setting] = target
			}
		})
		server.Run(t, "UPDATE accounts SET balance = 1")
		check(t, errors.Join(server.ArchiveAll(), server.Crash()))

		for setting, target := range targets { // in any order, so that some extend the cached index and some fall within it
			recovered := must(server.Clone(base))(t)
			if err := recovered.RecoverFrom(server.Path("wal"), setting+"\nhot_standby = off\nshared_buffers = 32MB"); err != nil {
				t.Fatal(errors.Join(err, recovered.Remove()))
			}
			// A transaction that is only prepared at the target shows no rows, but its locks would keep readers waiting.
			recovered.Run(t, `SELECT format('ROLLBACK PREPARED %L', gid) FROM pg_prepared_xacts \gexec`)
			o := at(base, server.Path("wal")).to(target)
			o.memory = 4 << 20
			o.has(t, contentsOf(t, recovered, "postgres"))
			check(t, recovered.Remove())
		}
		t.Run("crashed", func(t *testing.T) {
			recovered := clone(t, server, server.DataDir)
			check(t, recovered.Start())
			at(server.DataDir).has(t, contentsOf(t, recovered, "postgres"))
		})
	})
}

func TestCrashesAndStandbys(t *testing.T) {
	t.Parallel()
	server := pgtest.Start(t, smallSegments)
	check(t, server.Restart(server.Archiving("wal")))
	server.Run(t, makeT+"CHECKPOINT;"+changeT)
	at(server.DataDir).refuses(t, server.DataDir, "is not shut down", "pg_ctl stop")

	// Nothing is being written, so this is as good as a snapshot. It has the running server's postmaster.pid.
	snapshot, first := server.Path("snapshot"), contentsOf(t, server, "postgres")
	check(t, errors.Join(server.ArchiveAll(), server.Exec("cp", "-a", server.DataDir, snapshot)))
	wantText(t, at(snapshot).has(t, first), "the end of the log", "timeline 1")

	standby := clone(t, server, must(server.BaseBackup("base", "-R"))(t))
	check(t, standby.Start())
	server.Run(t, changeT+"SELECT pg_create_restore_point('second');")
	second := contentsOf(t, server, "postgres")
	server.Run(t, "CHECKPOINT; DELETE FROM t WHERE id % 3 = 0")
	third := contentsOf(t, server, "postgres")
	check(t, standby.Await(fmt.Sprintf("pg_last_wal_replay_lsn() >= '%s'", value(t, server, "SELECT pg_current_wal_lsn()"))))
	standby.Run(t, "CHECKPOINT")
	at(must(standby.BaseBackup("base"))(t)).has(t, third)
	at(standby.DataDir).refuses(t, "is not shut down")
	check(t, errors.Join(standby.Stop(), server.ArchiveAll()))
	at(standby.DataDir).has(t, third)
	altered(t, filepath.Join(standby.DataDir, "pg_wal", value(t, server, "SELECT pg_walfile_name(redo_lsn) FROM pg_control_checkpoint()")), nil, func() {
		at(standby.DataDir).refuses(t, "is missing from", "pg_wal")
	})

	at(snapshot, server.Path("wal")).to(named("second")).has(t, second)
	at(snapshot, server.Path("wal")).has(t, third)
	at(snapshot).to(replay.Target{Kind: replay.AtLSN, LSN: 1}).refuses(t, "before", "consistent")

	check(t, server.Stop())
	cold := clone(t, server, server.DataDir)
	check(t, server.Start())
	server.Run(t, changeT)
	check(t, server.ArchiveAll())
	at(cold.DataDir).has(t, third)
	at(cold.DataDir, server.Path("wal")).has(t, contentsOf(t, server, "postgres"))

	// A page that is newer than the log shows that the copy was not of one moment.
	server.Run(t, "INSERT INTO t SELECT * FROM t; CHECKPOINT")
	file := value(t, server, "SELECT pg_relation_filepath('t')")
	check(t, os.WriteFile(filepath.Join(snapshot, file), must(os.ReadFile(filepath.Join(server.DataDir, file)))(t), 0o600))
	at(snapshot).refuses(t, file, "without a backup_label")
}

func TestACrashedClusterThatHasLostTheEndOfATable(t *testing.T) {
	t.Parallel()
	server := pgtest.Start(t)
	server.Run(t, makeT+"VACUUM t; CHECKPOINT; DELETE FROM t WHERE id = 1")
	file := filepath.Join(server.DataDir, value(t, server, "SELECT pg_relation_filepath('t')"))
	check(t, server.Crash())
	altered(t, file, func(b []byte) []byte { return b[:5*8192] }, func() { at(server.DataDir).refuses(t, file, "block 5", "truncated") })
	altered(t, file, func(b []byte) []byte { return b[:len(b)-100] }, func() { at(server.DataDir).refuses(t, file, "block") })
}

func TestMinimalLog(t *testing.T) {
	t.Parallel()
	server := pgtest.Start(t)
	check(t, server.Restart("wal_level = minimal\nmax_wal_senders = 0\nwal_skip_threshold = 0\nfull_page_writes = off"))
	server.Run(t, "BEGIN;"+makeT+"COMMIT;"+changeT)
	want := contentsOf(t, server, "postgres")
	check(t, server.Crash())
	at(server.DataDir).has(t, want)
	at(server.DataDir, filepath.Join(server.DataDir, "pg_wal")).refuses(t, "wal_level", "minimal")
}

func TestTimelines(t *testing.T) {
	t.Parallel()
	server := pgtest.Start(t, smallSegments)
	check(t, server.Restart(server.Archiving("wal")))
	server.Run(t, makeT)
	base, archive := must(server.BaseBackup("base", "-Xnone"))(t), server.Path("wal")
	server.Run(t, changeT+"SELECT pg_create_restore_point('fork')")
	fork := contentsOf(t, server, "postgres")
	server.Run(t, "DELETE FROM t WHERE id > 100; SELECT pg_create_restore_point('lost')")
	late := must(server.BaseBackup("late", "-Xnone"))(t)
	ends := []contents{1: contentsOf(t, server, "postgres")}
	check(t, server.ArchiveAll())
	for _, setting := range []string{"recovery_target_name = fork", ""} {
		branch := clone(t, server, base)
		check(t, branch.RecoverFrom(archive, setting+"\n"+server.Archiving("wal")))
		branch.Run(t, changeT)
		ends = append(ends, contentsOf(t, branch, "postgres"))
		check(t, errors.Join(branch.ArchiveAll(), branch.Stop()))
	}

	wantText(t, at(base, archive).has(t, ends[3]), "timeline 3")
	for timeline := range uint32(3) {
		at(base, archive).to(replay.Target{Timeline: timeline + 1}).has(t, ends[timeline+1])
	}
	at(base, archive).to(named("fork")).has(t, fork)
	at(base, archive).to(named("lost")).refuses(t, `"lost"`, "is not in the log")
	at(base, archive).to(replay.Target{Timeline: 9}).refuses(t, "00000009.history")
	at(late, archive).refuses(t, "timeline 3", "--target-timeline 1")
	at(late, archive).to(replay.Target{Timeline: replay.OwnTimeline}).has(t, ends[1])
	history := filepath.Join(archive, "00000003.history")
	altered(t, history, nil, func() { at(base, archive).refuses(t, "00000003.history is missing") })
	altered(t, history, flip(0), func() { at(base, archive).refuses(t, history, "line 1") })
	altered(t, glob(t, archive+"/000000020*")[0], nil, func() { at(base, archive).refuses(t, "gap", "segment 00000002") })
}

func TestDatabasesAndTablespacesMadeAfterTheBackup(t *testing.T) {
	t.Parallel()
	pgtest.EachVersion(t, func(t *testing.T, install pgtest.Installation) {
		t.Parallel()
		server := install.Start(t)
		check(t, server.Restart(server.Archiving("wal")))
		server.Run(t, "CREATE DATABASE model;\n\\c model\n"+makeT)
		base := must(server.BaseBackup("base", "-Xnone"))(t)
		byFiles := map[bool]string{true: " STRATEGY file_copy"}[install.Major > 14]
		server.Run(t, "\\c model\n"+changeT+"VACUUM FULL pg_class;\n\\c postgres\n"+`
			CREATE TABLESPACE other LOCATION '';
			CREATE DATABASE copied TEMPLATE model`+byFiles+`;
			CREATE DATABASE logged TEMPLATE model;
			\c model
			DELETE FROM t WHERE id > 100; VACUUM t;
			\c copied
			UPDATE t SET id = -id WHERE id < 50;
			\c logged
			ALTER TABLE t SET TABLESPACE other;
			\c postgres
			ALTER DATABASE copied SET TABLESPACE other;
			DROP DATABASE model;
			VACUUM FULL pg_database;
			\c copied
			INSERT INTO t VALUES (0, 'moved');`)
		check(t, server.ArchiveAll())
		o := at(base, server.Path("wal"))
		for _, o.database = range []string{"copied", "logged"} {
			o.has(t, contentsOf(t, server, o.database))
		}
		o.database = "model"
		o.refuses(t, `database "model" does not exist`)
	})
}
