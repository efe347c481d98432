// Package atomicfile writes a file so that its name holds either the old
// contents or all of the new, whatever goes wrong.
package atomicfile

import (
	"bufio"
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// File is an output that takes its name only on Commit.
type File struct {
	*bufio.Writer
	file *os.File
	// name is as the user gave it; target is where it leads, and is empty for a
	// device or pipe, which is written directly.
	name, target string
	// synced holds the result of the last sync, unless one is under way.
	synced   chan error
	unsynced int
}

// Create starts a file beside path. A link is written through, and an existing
// file keeps its permissions.
func Create(path string) (*File, error) {
	f := &File{name: path, synced: make(chan error, 1)}
	f.synced <- nil
	old, err := os.Stat(path)
	switch {
	case err == nil && !old.Mode().IsRegular():
		f.file, err = os.OpenFile(path, os.O_WRONLY, 0)
	case err == nil || errors.Is(err, fs.ErrNotExist):
		if f.target, err = filepath.EvalSymlinks(path); err != nil {
			f.target = path
		}
		temporary := filepath.Join(filepath.Dir(f.target), ".mercer-"+rand.Text()[:10]+".tmp")
		f.file, err = os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	}
	if err != nil {
		return nil, f.failure(err)
	}
	if f.target != "" && old != nil {
		// Some file systems have no permissions to keep.
		_ = f.file.Chmod(old.Mode().Perm())
	}
	f.Writer = bufio.NewWriterSize(writerFunc(func(p []byte) (int, error) {
		n, err := f.file.Write(p)
		return n, f.failure(cmp.Or(err, f.syncAhead(n)))
	}), 1<<16)
	return f, nil
}

// syncAhead sends a large file to the disk while the rest is being produced, so
// that Commit has little left to wait for.
func (f *File) syncAhead(written int) (err error) {
	const worthwhile = 16 << 20
	if f.unsynced += written; f.target != "" && f.unsynced >= worthwhile && len(f.synced) > 0 {
		err, f.unsynced = <-f.synced, 0
		go func() { f.synced <- f.file.Sync() }()
	}
	return err
}

type writerFunc func([]byte) (int, error)

func (w writerFunc) Write(p []byte) (int, error) { return w(p) }

// failure names the user's file in place of the temporary one.
func (f *File) failure(err error) error {
	if err == nil {
		return nil
	}
	if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	return fmt.Errorf("cannot write %s: %w", f.name, err)
}

// Commit puts the contents on disk and gives them the name.
func (f *File) Commit() error {
	defer f.Discard()
	if err := f.Flush(); err != nil {
		return err
	}
	if f.target == "" {
		return f.failure(f.file.Close())
	}
	if err := cmp.Or(<-f.synced, f.file.Sync()); err != nil {
		return f.failure(err)
	}
	if err := f.file.Close(); err != nil {
		return f.failure(err)
	}
	return f.failure(os.Rename(f.file.Name(), f.target))
}

// Discard removes what was not committed. It may be called at any time, from
// any goroutine.
func (f *File) Discard() {
	_ = f.file.Close()
	if f.target != "" {
		_ = os.Remove(f.file.Name())
	}
}

// Write makes a file of what write produces.
func Write(path string, write func(io.Writer) error) error {
	f, err := Create(path)
	if err != nil {
		return err
	}
	defer f.Discard()
	if err := write(f); err != nil {
		return err
	}
	return f.Commit()
}
