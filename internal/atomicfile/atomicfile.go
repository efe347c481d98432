// Package atomicfile writes a file so that its name holds either the old
// contents or all of the new, whatever goes wrong.
package atomicfile

import (
	"bufio"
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
}

// Create starts a file beside path. A link is written through, and an existing
// file keeps its permissions.
func Create(path string) (*File, error) {
	f := &File{name: path}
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
		return n, f.failure(err)
	}), 1<<16)
	return f, nil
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
	if err := f.file.Sync(); err != nil {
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
