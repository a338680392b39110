package save_test

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/save"
	"github.com/diorama/diorama/internal/testing/must"
)

const roleVariable, pathVariable = "DIORAMA_TEST_ROLE", "DIORAMA_TEST_PATH"

// childRoles are what the test binary does when a test starts it as a child process.
var childRoles = map[string]func(path string) error{"future": printFuture, "saver": saveUntilKilled}

func TestMain(m *testing.M) {
	role := childRoles[os.Getenv(roleVariable)]
	if role == nil {
		os.Exit(m.Run())
	}
	if err := role(os.Getenv(pathVariable)); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func childProcess(t *testing.T, role, path string) *exec.Cmd {
	if runtime.GOARCH == "wasm" {
		t.Skip("it cannot start a process")
	}
	self, err := os.Executable()
	must.OK(t, err)
	cmd := exec.CommandContext(t.Context(), self)
	cmd.Env, cmd.Stderr = append(os.Environ(), roleVariable+"="+role, pathVariable+"="+path, "GORACE=atexit_sleep_ms=0"), t.Output()
	return cmd
}

func printHashes(w io.Writer, g *game.Game) error {
	for range 50 {
		if fmt.Fprintln(w, g.Engine().Tick(), g.Hash()); g.Step(1) != nil {
			break
		}
	}
	return g.Err()
}

func printFuture(path string) error {
	g := sample(0)
	return errors.Join(save.ReadFile(path, g), printHashes(os.Stdout, g))
}

func TestAFreshProcessHasTheSameFuture(t *testing.T) {
	r, path := rand.New(rand.NewPCG(2, 3)), filepath.Join(t.TempDir(), "slot")
	for range 20 {
		g := started(r.Uint64())
		var want strings.Builder
		must.OK(t, g.Step(r.IntN(300)), save.WriteFile(path, g), printHashes(&want, g))
		if got, err := childProcess(t, "future", path).Output(); err != nil || string(got) != want.String() {
			t.Fatalf("seed %d: got %v and\n%swant\n%s", g.Seed(), err, got, want.String())
		}
	}
}

// saveUntilKilled saves each tick, and prints it afterwards. It ends by itself if its parent has gone.
func saveUntilKilled(path string) error {
	g := game.New(game.Types(Tagged[[]byte]{}))
	if err := save.ReadFile(path, g); err != nil {
		return err
	}
	for {
		if err := errors.Join(g.Step(1), save.WriteFile(path, g)); err != nil {
			return err
		}
		if _, err := fmt.Println(g.Engine().Tick()); err != nil {
			return err
		}
	}
}

// gameOfSize returns a game whose save takes at least size bytes, compressed.
func gameOfSize(size int) *game.Game {
	g, noise := game.New(), make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise) // it cannot fail
	entity.Resource[Tagged[[]byte]](g.World()).Value = noise
	return g
}

func TestAKilledProcessNeverLosesThePreviousSave(t *testing.T) {
	kills := 200
	if testing.Short() {
		kills = 10
	}
	g, path, r := gameOfSize(128<<10), filepath.Join(t.TempDir(), "slot"), rand.New(rand.NewPCG(4, 5))
	must.OK(t, save.WriteFile(path, g))
	for range kills {
		cmd := childProcess(t, "saver", path)
		out, err := cmd.StdoutPipe()
		must.OK(t, err, cmd.Start())
		var last uint64
		for lines, first := bufio.NewScanner(out), true; lines.Scan(); first = false {
			_, err := fmt.Sscan(lines.Text(), &last)
			if must.OK(t, err); first {
				time.Sleep(time.Duration(r.IntN(3000)) * time.Microsecond)
				must.OK(t, cmd.Process.Kill())
			}
		}
		if err := cmd.Wait(); err == nil || cmd.ProcessState.ExitCode() == 1 && runtime.GOOS != "windows" {
			t.Fatalf("the saver was not killed, and ended with %v", err)
		}
		if must.OK(t, save.ReadFile(path, g)); g.Engine().Tick() != last && g.Engine().Tick() != last+1 {
			t.Fatalf("the file has tick %d, and the last whole save was of %d", g.Engine().Tick(), last)
		}
	}
	left, err := os.ReadDir(filepath.Dir(path))
	must.OK(t, err)
	t.Logf("%d of %d kills came while a file was open, and %d saves were whole", len(left)-1, kills, g.Engine().Tick())
}

func fileNames(t *testing.T, dir string) string {
	entries, err := os.ReadDir(dir)
	must.OK(t, err)
	var all []string
	for _, e := range entries {
		all = append(all, e.Name())
	}
	return strings.Join(all, " ")
}

func TestASaveSweepsUpOnlyOldLeftovers(t *testing.T) {
	dir, old := t.TempDir(), time.Now().Add(-2*time.Hour)
	for name, when := range map[string]time.Time{".slot.partial-1": old, ".slot.partial-2": time.Now(), "notes": old} {
		must.OK(t, os.WriteFile(filepath.Join(dir, name), nil, 0o600), os.Chtimes(filepath.Join(dir, name), when, when))
	}
	if must.OK(t, save.WriteFile(filepath.Join(dir, "slot"), game.New())); fileNames(t, dir) != ".slot.partial-2 notes slot" {
		t.Errorf("the folder has %s", fileNames(t, dir))
	}
}

func TestFileErrorsNameThePath(t *testing.T) {
	dir, g := t.TempDir(), game.New()
	wantError(t, save.ReadFile(filepath.Join(dir, "none"), g), fs.ErrNotExist, "none")
	wantError(t, save.WriteFile(filepath.Join(dir, "no folder", "slot"), g), fs.ErrNotExist, "slot")
	must.OK(t, os.WriteFile(filepath.Join(dir, "empty"), nil, 0o600))
	wantError(t, save.ReadFile(filepath.Join(dir, "empty"), g), save.ErrTruncated, "empty")
}

func TestAFileWithTrailingBytesIsRefused(t *testing.T) {
	slot, g := userSlot(t), game.New()
	must.OK(t, slot.Save(g), os.WriteFile(slot.String(), append(saved(t, g), 0), 0o600), g.Step(1))
	wantError(t, save.ReadFile(slot.String(), g), save.ErrCorrupt, "follows")
	if wantError(t, slot.Load(g), save.ErrCorrupt, "follows"); g.Engine().Tick() != 1 {
		t.Error("a refused load changed the game")
	}
}
