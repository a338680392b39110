package save

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"
)

// replaceFile writes a file beside the path, flushes it to the disk, and renames it over the path.
func replaceFile(path string, content []byte) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target // a link stays a link
	}
	dir, prefix := filepath.Dir(path), "."+filepath.Base(path)+".partial-"
	sweep(dir, prefix)
	f, err := os.CreateTemp(dir, prefix)
	if err != nil {
		return err
	}
	if old, err := os.Stat(path); err == nil {
		_ = f.Chmod(old.Mode().Perm()) // some file systems have no modes
	}
	_, err = f.Write(content)
	if err = cmp.Or(err, f.Sync(), f.Close()); err == nil {
		err = os.Rename(f.Name(), path)
	}
	if err != nil {
		_ = os.Remove(f.Name()) // a later sweep tries again
		return err
	}
	return syncDir(dir)
}

// sweep removes what crashed saves left, once it is too old to belong to one in progress.
func sweep(dir, prefix string) {
	entries, _ := os.ReadDir(dir) // the save will report a folder that cannot be used
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), prefix) {
			continue
		}
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > time.Hour {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}

// syncDir makes a rename outlast a power cut. Windows cannot flush a folder.
func syncDir(dir string) error {
	if runtime.GOOS == "windows" {
		return nil
	}
	f, err := os.Open(dir)
	if err != nil {
		return err
	}
	return cmp.Or(f.Sync(), f.Close())
}
