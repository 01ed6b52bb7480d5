// Package atomicfile writes a file so that readers see its old contents or all
// of its new contents, never a part.
//
// The text goes to a temporary file in the same folder, which then takes the
// target's name. A symbolic link is followed, so that the link survives. A
// device or pipe cannot be replaced and is written directly.
package atomicfile

import (
	"bufio"
	"errors"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

const (
	bufferSize = 64 << 10
	mostLinks  = 40
)

// WriteBytes replaces the file at path with data.
func WriteBytes(path string, data []byte) error {
	return Write(path, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// Write replaces the file at path with what fill writes to its buffered writer.
// If anything fails, an existing file is untouched and nothing is left behind.
// A failure of the file system is an *fs.PathError that names path; any other
// error of fill is returned as it is.
func Write(path string, fill func(io.Writer) error) error {
	target, existing, err := resolve(path)
	if err != nil {
		return about(path, err)
	}
	if existing != nil && !existing.Mode().IsRegular() {
		return writeDirectly(path, fill)
	}
	temporary := filepath.Join(filepath.Dir(target), ".eprime-"+strconv.FormatUint(rand.Uint64(), 36)+".tmp")
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return about(path, err)
	}
	if existing != nil {
		_ = file.Chmod(existing.Mode().Perm()) // some file systems have no modes
	}
	if err = fillAndClose(path, file, fill, true); err == nil {
		err = about(path, os.Rename(temporary, target))
	}
	if err != nil {
		_ = os.Remove(temporary) // the first error is the one to report
	}
	return err
}

// resolve follows links to the name to replace, and says what is there, if anything.
// It stops at a link that stands for an open descriptor, as /dev/stdout does.
func resolve(path string) (string, fs.FileInfo, error) {
	for range mostLinks {
		dir, name := filepath.Split(path)
		if resolved, err := filepath.EvalSymlinks(dir); err == nil {
			dir, path = resolved, filepath.Join(resolved, name)
		}
		info, err := os.Lstat(path)
		if errors.Is(err, fs.ErrNotExist) {
			return path, nil, nil
		}
		if err != nil {
			return "", nil, err
		}
		if dir == "/dev/fd" || strings.HasPrefix(dir, "/proc/") {
			return path, descriptor{info}, nil
		}
		if info.Mode()&fs.ModeSymlink == 0 {
			return path, info, nil
		}
		if path, err = os.Readlink(path); err != nil {
			return "", nil, err
		}
		if !filepath.IsAbs(path) {
			path = dir + string(filepath.Separator) + path
		}
	}
	return "", nil, errors.New("too many levels of symbolic links")
}

// descriptor is an open file seen under another name. Even if it is a regular
// file, replacing it would cut off whoever holds it open.
type descriptor struct{ fs.FileInfo }

func (descriptor) Mode() fs.FileMode { return fs.ModeIrregular }

func writeDirectly(path string, fill func(io.Writer) error) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return about(path, err)
	}
	return fillAndClose(path, file, fill, false)
}

func fillAndClose(path string, file *os.File, fill func(io.Writer) error, sync bool) error {
	buffer := bufio.NewWriterSize(file, bufferSize)
	fillErr := fill(buffer)
	err := buffer.Flush() // also repeats the error of an earlier write
	if err == nil && fillErr == nil && sync {
		// Some file systems report a full disk only now; others cannot sync at all.
		if err = file.Sync(); errors.Is(err, errors.ErrUnsupported) {
			err = nil
		}
	}
	if closeErr := file.Close(); err == nil {
		err = closeErr
	}
	if err != nil {
		return about(path, err)
	}
	return fillErr
}

// about restates err for path, so that no message names the temporary file.
func about(path string, err error) error {
	if err == nil {
		return nil
	}
	if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	return &fs.PathError{Op: "write", Path: path, Err: err}
}

// SameFile reports whether two paths name one regular file, so that writing to the first would replace the second.
func SameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && first.Mode().IsRegular() && os.SameFile(first, second)
}
