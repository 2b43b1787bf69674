package fleet

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/pgspecialize/specialize/runtime/internal/sources/union"
	"github.com/pgspecialize/specialize/runtime/internal/table"
	"github.com/pgspecialize/specialize/runtime/v1/eval"
)

// This file has the steps before the first stage. As on one machine, a shard
// that differs or cannot be read fails the job before any row is read.

const (
	defaultSplitSize  = 1 << 30
	bytesPerPartition = 1 << 30
	mostPartitions    = 4096
)

// model is what every shard is compared with.
type model struct {
	First      union.Facts
	Replicated []table.Name
}

// surveyed is what a shard has to be split.
type surveyed struct {
	Shard  int
	State  string
	Tables []union.TableFacts // without their columns
	Own    settings
}

// settings are what all the tasks of a job must agree on.
type settings struct {
	Encoding              eval.Encoding
	Collation, SourceZone string
	Partitions            int
}

func (s settings) ofDatabase() eval.Settings {
	return eval.Settings{Encoding: s.Encoding, Collation: s.Collation, SourceZone: s.SourceZone}
}

// piece is what one task reads.
type piece struct {
	Shard int
	State string // in which the survey found it
	Scan  string // its step
	Part  table.Part
}

func (q *Query) tables() (names []table.Name) {
	for _, stage := range q.Stages {
		for _, scan := range stage.Scans {
			names = append(names, scan.Table.Name)
		}
	}
	return names
}

func (t *task) listShards(ctx context.Context) error {
	first, err := t.shard(ctx, 0)
	if err != nil {
		return err
	}
	var m model
	if m.First, err = union.Survey(ctx, first, t.query.tables()); err != nil {
		return err
	} else if m.Replicated, err = union.Replicated(ctx, first, t.Replicated, t.query.tables()); err != nil {
		return err
	}
	for i := range t.Shards {
		if err := sendValue(t, int64(i), m); err != nil {
			return err
		}
	}
	return nil
}

func (t *task) survey(ctx context.Context) error {
	m, err := decodeOne[model](&t.inbox, listing)
	if err != nil {
		return err
	}
	index, facts := int(t.key), m.First
	if index > 0 {
		if facts, err = t.compare(ctx, index, m); err != nil {
			return err
		}
	}
	for i := range facts.Tables {
		facts.Tables[i].Columns = nil
	}
	own := settings{Encoding: facts.Encoding, Collation: facts.Collation, SourceZone: facts.SourceZone}
	return sendValue(t, 0, surveyed{index, stateOf(facts.Stamp), facts.Tables, own})
}

func (t *task) compare(ctx context.Context, index int, m model) (facts union.Facts, _ error) {
	shard, err := t.shard(ctx, index)
	if err != nil {
		return facts, err
	}
	tables := slices.DeleteFunc(t.query.tables(), func(name table.Name) bool { return slices.Contains(m.Replicated, name) })
	if facts, err = union.Survey(ctx, shard, tables); err != nil {
		return facts, err
	} else if t.receipt.Warnings, err = union.Agree(m.First, facts); err != nil {
		return facts, err
	}
	return facts, union.CheckNulls(ctx, shard, m.First, facts)
}

// allSurveyed returns every shard's facts, in order.
func (t *task) allSurveyed() ([]surveyed, error) {
	all, err := decodeAll[surveyed](&t.inbox, surveying)
	if len(all) != len(t.Shards) {
		return nil, cmp.Or(err, errLost)
	}
	return all, nil
}

func (t *task) settle(context.Context) error {
	all, err := t.allSurveyed()
	if err != nil {
		return err
	}
	var bytes int64
	seen := map[string]int{}
	for _, shard := range all {
		if twin, repeats := seen[shard.State]; repeats && shard.State != "" {
			return fmt.Errorf("shard %s: it is the same database as shard %s, whose rows would count twice", t.Shards[shard.Shard], t.Shards[twin])
		}
		seen[shard.State] = shard.Shard
		for _, facts := range shard.Tables {
			bytes += facts.DivisibleBytes
		}
	}
	agreed := all[0].Own
	agreed.Partitions = cmp.Or(t.Partitions, min(max(len(all), int(bytes/bytesPerPartition)), mostPartitions))
	return sendValue(t, 0, agreed)
}

// split makes a task of each piece of a stage's scans.
func (t *task) split(stage *Stage) error {
	all, err := t.allSurveyed()
	if err != nil {
		return err
	}
	size := cmp.Or(t.SplitSize, defaultSplitSize)
	for _, scan := range stage.Scans {
		for _, shard := range all {
			facts := union.Facts{Tables: shard.Tables}.Table(scan.Table.Name)
			if facts == nil { // it is replicated
				continue
			}
			parts := max(int((facts.DivisibleBytes+size-1)/size), 1)
			for part := range parts {
				if err := sendValue(t, firstPiece+t.receipt.Sent.Count, piece{shard.Shard, shard.State, scan.Step, table.Part{Index: part, Count: parts}}); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// firstPiece is the key of a stage's first piece, beyond any partition's.
const firstPiece = 1 << 32
