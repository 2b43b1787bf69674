package fleet

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/pgspecialize/specialize/runtime/internal/base/hashing"
	"github.com/pgspecialize/specialize/runtime/internal/fault"
	"github.com/pgspecialize/specialize/runtime/internal/options"
	"github.com/pgspecialize/specialize/runtime/internal/table"
	"github.com/pgspecialize/specialize/runtime/run"
)

// post implements options.Post.
type post struct {
	*task
	partitions int
	scans      func(step string) bool

	ctx      context.Context
	outgoing chan outgoing
}

type outgoing struct {
	key     int64
	message []byte
}

// runStage runs generated code beside the calling goroutine, which passes on what that sends.
func (t *task) runStage(ctx context.Context, stage *Stage, starter int) error {
	agreed, err := decodeOne[settings](&t.inbox, settling)
	if err != nil {
		return err
	}
	p := &post{task: t, partitions: agreed.Partitions, outgoing: make(chan outgoing, 1)}
	var source table.Source
	if source, p.scans, err = t.sourceFor(ctx, stage, starter, agreed); err != nil {
		return err
	}
	var cancel context.CancelFunc
	p.ctx, cancel = context.WithCancel(ctx)
	var running sync.WaitGroup
	defer running.Wait()
	defer cancel() // if Send panics
	t.receipt.Stats = new(run.Stats)
	running.Go(func() {
		defer close(p.outgoing)
		err = stage.Run(p.ctx, table.NewDB(source), t.Params, p.option, run.Record(t.receipt.Stats), run.Warnings(p.warn))
	})
	for out := range p.outgoing {
		t.Send(out.key, out.message)
	}
	if data, ok := errors.AsType[*fault.Error](err); ok && stage.Optional && data.Code != fault.DataCorrupted {
		t.passOn(data.Code+err.Error(), agreed.Partitions)
		return nil
	}
	return err
}

// passOn sends an error to every task that reads this one's stage.
func (t *task) passOn(codeAndMessage string, partitions int) {
	stage := slices.Index(t.stepOf, t.receipt.Step)
	if !slices.ContainsFunc(t.query.Stages, func(reader Stage) bool { return reader.Spread && slices.Contains(reader.Keyed, stage) }) {
		partitions = 1
	}
	for key := range int64(partitions) {
		t.Send(key, t.sealAs(failed, key, []byte(codeAndMessage)))
	}
}

// option gives generated code the job's options, and this post.
func (p *post) option(set *options.Set) {
	*set = p.options
	set.Now, set.Post = p.Now, p
}

func (p *post) warn(message string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.receipt.Warnings = append(p.receipt.Warnings, message)
}

func (p *post) Scans(step string) bool { return p.scans(step) }

func (p *post) Partitions() int { return p.partitions }

func (p *post) Batches(stage int) int {
	letters := p.bySender[p.stepOf[stage]]
	if i := slices.IndexFunc(letters, func(l letter) bool { return l.number == failed }); i >= 0 {
		text, codeLength := string(p.Batch(stage, i, new([]byte))), len(fault.DataCorrupted)
		panic(&fault.Error{Code: text[:codeLength], Message: text[codeLength:]})
	}
	return len(letters)
}

func (p *post) Batch(stage, i int, buffer *[]byte) []byte {
	records, err := p.read(p.stepOf[stage], i, buffer)
	fault.Check(err)
	return records
}

func (p *post) Send(partition int, records []byte) {
	p.mu.Lock()
	defer p.mu.Unlock()
	key := int64(partition)
	if partition == options.AnyPartition {
		key = int64((hashing.Word(uint64(p.key)) + uint64(p.receipt.Sent.Count)) % uint64(p.partitions))
	}
	select {
	case p.outgoing <- outgoing{key, p.sealNext(key, records)}:
	case <-p.ctx.Done():
		fault.Check(context.Cause(p.ctx))
	}
}
