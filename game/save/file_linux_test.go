package save_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/save"
	"github.com/diorama/diorama/internal/testing/must"
)

func init() {
	childRoles["full disk"] = func(path string) error { // its writes fail part of the way, as on a full disk
		if err := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 4096, Max: 4096}); err != nil {
			return err
		}
		if err := save.WriteFile(path, gameOfSize(1<<16)); !errors.Is(err, syscall.EFBIG) {
			return fmt.Errorf("the save was not too large: %w", err)
		}
		return nil
	}
	childRoles["unreadable folder"] = func(path string) error { // it may write to the folder, but not open it
		if os.Geteuid() == 0 {
			const nobody = 65534
			if err := errors.Join(os.Chdir(filepath.Dir(path)), syscall.Seteuid(nobody)); err != nil {
				return err
			}
			path = filepath.Base(path)
		}
		return save.WriteFile(path, game.New(game.Seed(7)))
	}
}

func TestASaveSucceedsInAFolderThatCannotBeFlushed(t *testing.T) {
	dir, loaded := t.TempDir(), game.New()
	path := filepath.Join(dir, "slot")
	must.OK(t, os.Chmod(dir, 0o333))
	err := childProcess(t, "unreadable folder", path).Run()
	if must.OK(t, os.Chmod(dir, 0o700), err, os.Chmod(path, 0o600), save.ReadFile(path, loaded)); loaded.Seed() != 7 {
		t.Errorf("the save has the seed %d", loaded.Seed())
	}
}

func TestAFullDiskLeavesThePreviousSave(t *testing.T) {
	dir, g, loaded := t.TempDir(), game.New(), game.New()
	path := filepath.Join(dir, "slot")
	must.OK(t, save.WriteFile(path, g), childProcess(t, "full disk", path).Run(), save.ReadFile(path, loaded))
	if loaded.Hash() != g.Hash() || fileNames(t, dir) != "slot" {
		t.Errorf("the save changed, or the folder has more: %s", fileNames(t, dir))
	}
}

func TestASaveKeepsItsLinkAndItsMode(t *testing.T) {
	dir, g := t.TempDir(), game.New()
	target, link := filepath.Join(dir, "target"), filepath.Join(dir, "link")
	must.OK(t, os.WriteFile(target, nil, 0o600), os.Chmod(target, 0o640), os.Symlink(target, link), save.WriteFile(link, g), save.ReadFile(target, g))
	if info, err := os.Stat(target); err != nil || info.Mode().Perm() != 0o640 {
		t.Errorf("got %v, %v", info, err)
	}
}
