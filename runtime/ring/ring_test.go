package ring_test

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"sync"
	"testing"
	"testing/synctest"

	"github.com/pgspecialize/specialize/runtime/ring"
)

// model returns the messages of one writer, from empty to several rings long.
// Each that is not empty starts with the writer's number.
func model(seed uint64, writer byte) [][]byte {
	random := rand.New(rand.NewPCG(seed, uint64(writer)))
	messages := make([][]byte, 400)
	for i := range messages {
		for range random.IntN(1 << random.IntN(12)) {
			messages[i] = append(messages[i], writer+byte(len(messages[i])*(i+1)))
		}
	}
	return messages
}

func send(w *ring.Writer, seed uint64, messages [][]byte) error {
	random := rand.New(rand.NewPCG(seed, 0))
	for _, message := range messages {
		var err error
		var room []byte
		switch random.IntN(3) {
		case 0:
			err = w.Write(message)
		case 1:
			room, err = w.Reserve(len(message))
			copy(room, message)
		default:
			if room, err = w.ReserveAtLeast(len(message) + random.IntN(50)); err == nil {
				clear(room)
				w.Shorten(copy(room, message))
			}
		}
		if err == nil && random.IntN(20) == 0 {
			err = w.Flush()
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func shape(seed uint64) (size int, option ring.Option) {
	return 100 << (seed % 7), ring.PublishAfter([]int{1, 100, 1000, 1 << 20}[seed%4])
}

var errEnd = errors.New("the end")

func TestAgainstModel(t *testing.T) {
	for seed := range uint64(56) {
		size, option := shape(seed)
		w, r := ring.New(size, option)
		messages := model(seed, 0)
		var writing sync.WaitGroup
		writing.Go(func() {
			if err := errors.Join(send(w, seed, messages), w.CloseWithError(errEnd)); err != nil {
				t.Error(err)
			}
		})
		for i, want := range messages {
			if i%3 == 0 {
				r.Ready()
			}
			if got, err := r.Read(); err != nil || !bytes.Equal(got, want) {
				t.Fatalf("seed %d, message %d: got %d bytes of %d, %v", seed, i, len(got), len(want), err)
			}
		}
		for range 2 {
			if _, err := r.Read(); !errors.Is(err, errEnd) {
				t.Errorf("seed %d ended with %v", seed, err)
			}
		}
		writing.Wait()
	}
}

func TestGatherAgainstModel(t *testing.T) {
	for seed := range uint64(28) {
		size, option := shape(seed)
		writers, g := ring.NewGather(3, size, option)
		var writing sync.WaitGroup
		left := make([][][]byte, len(writers))
		for i, w := range writers {
			for _, message := range model(seed, byte(i)) {
				left[i] = append(left[i], append(message, byte(i)))
			}
			messages := left[i]
			writing.Go(func() { _ = w.CloseWithError(send(w, seed, messages)) })
		}
		for range len(left) * len(left[0]) {
			got, err := g.Read()
			if err != nil || !bytes.Equal(got, left[got[0]][0]) {
				t.Fatalf("seed %d: got %v, %v", seed, got, err)
			}
			left[got[0]] = left[got[0]][1:]
		}
		if _, err := g.Read(); !errors.Is(err, io.EOF) {
			t.Errorf("seed %d ended with %v", seed, err)
		}
		writing.Wait()
	}
}

func TestPublishing(t *testing.T) {
	w, r := ring.New(1024)
	message := make([]byte, 24) // and a header of 8
	written := 0
	for ; !r.Ready(); written++ {
		if err := w.Write(message); err != nil {
			t.Fatal(err)
		}
	}
	if written != 1024/4/32+1 {
		t.Errorf("the reader saw the first message after %d", written)
	}
	if err := w.Flush(); err != nil {
		t.Fatal(err)
	}
	for ; r.Ready(); written-- {
		if _, err := r.Read(); err != nil {
			t.Fatal(err)
		}
	}
	if written != 0 {
		t.Errorf("%d messages were held back", written)
	}
}

// Wait returns only once the other side is parked, so these also show that it does not spin.
func TestClosingWakesTheOtherSide(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w, r := ring.New(256)
		var got error
		go func() { got = w.Write(make([]byte, 4096)) }()
		synctest.Wait()
		_ = r.CloseWithError(errEnd)
		synctest.Wait()
		if _, err := r.Read(); !errors.Is(got, errEnd) || !errors.Is(err, ring.ErrClosed) {
			t.Errorf("the writer got %v, and the reader %v", got, err)
		}

		w, r = ring.New(256)
		go func() { _, got = r.Read() }()
		synctest.Wait()
		_ = w.Close()
		synctest.Wait()
		if err := w.Write(nil); !errors.Is(got, io.EOF) || !errors.Is(err, ring.ErrClosed) {
			t.Errorf("the reader got %v, and the writer %v", got, err)
		}
	})
}
