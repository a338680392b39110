package userdata

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"time"
)

// ReplaceFile replaces a file atomically, so that a crash or a full disk never costs a player the previous file.
// It writes a temporary file beside the path, flushes that to the disk, and renames it over the path.
func ReplaceFile(path string, content []byte) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target // replace a symbolic link's target, not the link
	}
	dir, prefix := filepath.Dir(path), "."+filepath.Base(path)+".partial-"
	removeStalePartials(dir, prefix)
	f, err := os.CreateTemp(dir, prefix)
	if err != nil {
		return err
	}
	if old, err := os.Stat(path); err == nil {
		_ = f.Chmod(old.Mode().Perm()) // some file systems have no modes
	}
	_, err = f.Write(content)
	if err = cmp.Or(err, f.Sync(), f.Close()); err == nil {
		err = retryWhileLocked(runtime.GOOS, time.Sleep, func() error { return os.Rename(f.Name(), path) })
	}
	if err != nil {
		_ = os.Remove(f.Name()) // if this fails, removeStalePartials will try again
		return err
	}
	syncDir(dir)
	return nil
}

// retryWhileLocked repeats a rename for about two seconds, as the go command does, while Windows
// refuses it with an error that a virus scanner, an indexer or a reader causes by holding the file open.
// goos is runtime.GOOS and sleep is time.Sleep, except in tests.
func retryWhileLocked(goos string, sleep func(time.Duration), rename func() error) error {
	const accessDenied, fileNotFound, sharingViolation = 5, 2, 32 // Windows error codes
	for pause := time.Millisecond; ; pause *= 2 {
		err := rename()
		var code syscall.Errno
		locked := goos == "windows" && errors.As(err, &code) && (code == accessDenied || code == fileNotFound || code == sharingViolation)
		if !locked || pause > 1024*time.Millisecond {
			return err
		}
		sleep(pause)
	}
}

// removeStalePartials deletes the temporary files that crashed writes have left. It spares those younger
// than an hour, which may belong to a file that another process is still writing.
func removeStalePartials(dir, prefix string) {
	entries, _ := os.ReadDir(dir) // the write will report a folder that cannot be used
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), prefix) {
			continue
		}
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > time.Hour {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}

// syncDir flushes a folder, so that a rename in it survives a power cut. That cannot be done on Windows, on
// some network file systems, or without permission to read the folder. It reports no error, because the new
// file is in place already, and a power cut would at worst bring back the previous one, whole.
func syncDir(dir string) {
	if f, err := os.Open(dir); err == nil {
		_, _ = f.Sync(), f.Close()
	}
}
