package driver

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/pgspecialize/specialize/gen/internal/launch"
)

// savedStreams are copies of pipes, which can be read many times and by this process's programs too.
type savedStreams []*os.File

// save returns a location that stands for the given one.
func (saved *savedStreams) save(ctx context.Context, s Source, location string) (string, error) {
	file, err := s.explorer().Save(ctx, location)
	if file == nil {
		return location, err
	}
	defer file.Close()
	shared, err := launch.Share(file)
	if err != nil {
		return "", err
	}
	*saved = append(*saved, shared)
	return shared.Name(), nil
}

// saveAttached replaces the attached sources that are streams.
func (saved *savedStreams) saveAttached(ctx context.Context, s Source) (_ Source, err error) {
	s.Attached = slices.Clone(s.Attached)
	for i, other := range s.Attached {
		if s.Attached[i].Location, err = saved.save(ctx, other, other.Location); err != nil {
			return s, other.blame(err)
		}
	}
	return s, nil
}

// saveAll replaces every input that is a stream.
func (saved *savedStreams) saveAll(ctx context.Context, s Source) (_ Source, err error) {
	if s.Location, err = saved.save(ctx, s, s.Location); err != nil {
		return s, err
	}
	args := slices.Clone(s.Flags.Args())
	for i, arg := range args {
		if strings.HasPrefix(arg, "--table=") {
			start, file := cutTableArg(arg)
			if file, err = saved.save(ctx, s, file); err != nil {
				return s, err
			}
			args[i] = start + file
		} else if shard, isShard := strings.CutPrefix(arg, "--shard="); isShard {
			if shard, err = saved.save(ctx, s, shard); err != nil {
				return s, err
			}
			args[i] = "--shard=" + shard
		}
	}
	if s.Flags, err = parseFlags(args); err != nil {
		return s, err
	}
	return saved.saveAttached(ctx, s)
}

func (saved *savedStreams) close() (err error) {
	for _, file := range *saved {
		err = errors.Join(err, file.Close())
	}
	return err
}
