package job

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/apache/beam/sdks/v2/go/pkg/beam/io/filesystem"
	_ "github.com/apache/beam/sdks/v2/go/pkg/beam/io/filesystem/gcs" // the places that a result may pass through
	_ "github.com/apache/beam/sdks/v2/go/pkg/beam/io/filesystem/local"
	_ "github.com/apache/beam/sdks/v2/go/pkg/beam/io/filesystem/s3"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/register"

	"github.com/pgspecialize/specialize/beam/internal/failure"
	"github.com/pgspecialize/specialize/beam/internal/messagefile"
	"github.com/pgspecialize/specialize/beam/internal/steps"
	"github.com/pgspecialize/specialize/internal/exit"
)

func init() { register.DoFn4x1[context.Context, int64, steps.Group, steps.Side, error](&writeResult{}) }

// resultFile is how a job's last messages get back to the program that started it.
type resultFile struct {
	path    string
	private string // the folder that was made for it, if one was
	files   filesystem.Interface
}

// newResultFile names a file in a shared location, or else in a folder of its own under tempDir.
func newResultFile(ctx context.Context, shared, tempDir string) (_ *resultFile, err error) {
	f := &resultFile{}
	name := "specialize-" + rand.Text() + ".result"
	switch scheme, rest, isURL := strings.Cut(shared, "://"); {
	case isURL && (scheme != "gs" && scheme != "s3" || strings.ContainsAny(rest, "@?")):
		return nil, exit.Usagef("--%s must be a folder, or a gs:// or s3:// URL with no credentials", resultFlag)
	case isURL:
		f.path = strings.TrimSuffix(shared, "/") + "/" + name
	default:
		if shared == "" {
			f.private, err = os.MkdirTemp(tempDir, "specialize-")
		} else {
			_, err = os.Stat(shared)
		}
		if err == nil {
			// Workers have their own working folders.
			f.path, err = filepath.Abs(filepath.Join(cmp.Or(shared, f.private), name))
		}
	}
	if err == nil {
		f.files, err = openFiles(ctx, f.path)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot make a place for the result: %w", err)
	}
	return f, nil
}

// openFiles returns the error with which Beam panics if a store's client is badly configured.
func openFiles(ctx context.Context, path string) (_ filesystem.Interface, err error) {
	defer func() {
		if refusal := recover(); refusal != nil {
			err = fmt.Errorf("%v", refusal)
		}
	}()
	return filesystem.New(context.WithoutCancel(ctx), path)
}

// writeResult is the last DoFn of a job.
type writeResult struct{ Path string }

// ProcessElement starts the file afresh each time that it is run.
func (w *writeResult) ProcessElement(ctx context.Context, _ int64, _ steps.Group, messages steps.Side) (err error) {
	defer func() {
		if err != nil {
			err = failure.Mark(fmt.Errorf("cannot write the result: %w", err))
		}
	}()
	files, err := openFiles(ctx, w.Path)
	if err != nil {
		return err
	}
	defer files.Close()
	if err := ctx.Err(); err != nil {
		return err // nobody is left to remove the file
	}
	file, err := files.OpenWrite(ctx, w.Path)
	if err != nil {
		return err
	}
	return cmp.Or(messagefile.Write(file, steps.Values(messages)), file.Close())
}

// read passes on each message, but none unless the file is whole.
func (f *resultFile) read(ctx context.Context, receive func(message []byte) error) error {
	file, err := f.files.OpenRead(ctx, f.path)
	if err != nil {
		return fmt.Errorf("the job left no result that this program can read; if its workers are elsewhere, give a --%s that they share: %w", resultFlag, err)
	}
	defer file.Close()
	messages, err := messagefile.Read(file)
	if err != nil {
		return fmt.Errorf("the result in %s is not whole: %w", f.path, err)
	}
	for i, message := range messages {
		messages[i] = nil
		if err := receive(message); err != nil {
			return err
		}
	}
	return nil
}

// remove works even after an interrupt.
func (f *resultFile) remove(ctx context.Context) error {
	defer f.files.Close()
	if f.private != "" {
		return os.RemoveAll(f.private)
	}
	ctx = context.WithoutCancel(ctx)
	if _, err := f.files.Size(ctx, f.path); err != nil {
		return nil // the job did not get that far, and each store has its own error for that
	}
	return f.files.(filesystem.Remover).Remove(ctx, f.path)
}
