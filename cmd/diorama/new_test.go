package main

import (
	"bytes"
	"go/format"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

// filesBelow returns the text of each file below the working directory.
func filesBelow(t *testing.T) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := filepath.WalkDir(".", func(path string, entry os.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := os.ReadFile(path)
		files[filepath.ToSlash(path)] = string(text)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func scaffoldGame(t *testing.T) map[string]string {
	t.Helper()
	t.Chdir(t.TempDir())
	for _, args := range []string{"new pond", "new system wall-jump --dir pond", "new component boss_linux --dir pond", "new component maxHP --dir pond"} {
		var out bytes.Buffer
		if code := run(strings.Fields(args), &out, &out); code != exitOK {
			t.Fatalf("%s: exit %d: %s", args, code, &out)
		}
	}
	return filesBelow(t)
}

// The script .ci/install builds such a game and runs its tests.
func TestNewWritesFormattedFilesWithTheExpectedNames(t *testing.T) {
	files := scaffoldGame(t)
	want := map[string]string{
		"pond/go.mod": "module pond\n", "pond/main.go": `Title("pond")`, "pond/game.go": "func build(", "pond/game_test.go": "Setup: build",
		"pond/wall_jump_system.go": `system.Each("wall-jump"`, "pond/wall_jump_system_test.go": "WallJumpSystem()",
		"pond/boss_linux_component.go": "type BossLinux struct", "pond/max_hp_component.go": "type MaxHP struct",
	}
	if len(files) != len(want) {
		t.Errorf("it wrote %q", slices.Sorted(maps.Keys(files)))
	}
	for path, text := range files {
		if want[path] == "" || !strings.Contains(text, want[path]) {
			t.Errorf("%s should have %q:\n%s", path, want[path], text)
		}
		if tidy, err := format.Source([]byte(text)); path != "pond/go.mod" && string(tidy) != text {
			t.Errorf("%s is not as gofmt would have it: %v", path, err)
		}
	}
}

func TestARefusedNewChangesNothing(t *testing.T) {
	scaffoldGame(t)
	for _, mine := range []string{"pond/dive_system_test.go", "main.go"} {
		if err := os.WriteFile(mine, []byte("package main\n"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	other := fstest.MapFS{"go.mod": {Data: []byte("module other\n")}, "mine.go": {Data: []byte("package other\n\nvar game int\n")}}
	if err := os.CopyFS("other", other); err != nil {
		t.Fatal(err)
	}
	before := filesBelow(t)
	for _, c := range []struct {
		args []string
		code int
		says string
	}{
		{[]string{"pond"}, exitFailed, "exists already"},
		{[]string{".", "--module", "here"}, exitFailed, "main.go exists already"},
		{[]string{"other"}, exitFailed, "mine.go exists already"},
		{[]string{"system", "dive", "--dir", "other"}, exitFailed, "mine.go declares game already"},
		{[]string{"lake", "--replace", "other"}, exitUsage, "another module's"},
		{[]string{"lake", "--replace", "."}, exitUsage, "not a checkout"},
		{[]string{"con"}, exitUsage, "--module"},
		{[]string{"lake", "--module", "example.com/Aux.games/lake"}, exitUsage, "--module"},
		{[]string{"system", "dive", "--dir", "pond"}, exitFailed, "dive_system_test.go exists already"},
		{[]string{"system", "WallJump", "--dir", "pond"}, exitFailed, "declares wallJumpCache already"},
		{[]string{"component", "coin", "--dir", "pond"}, exitFailed, "game.go declares Coin already"},
		{[]string{"component", "a", "--dir", t.TempDir()}, exitFailed, "a game's folder"},
		{[]string{"component", "a", "--dir", "nowhere"}, exitUsage, "nowhere"},
		{[]string{"system", "2d"}, exitUsage, "must start with a letter"},
		{[]string{"system", "../up"}, exitUsage, "cannot be a name"},
		{[]string{"system", ""}, exitUsage, "cannot be a name"},
		{[]string{"component", strings.Repeat("a", maxNameLength+1)}, exitUsage, "at most 64"},
		{[]string{"system"}, exitUsage, "<name>"},
		{[]string{"my game"}, exitUsage, "--module"},
		{[]string{"main"}, exitUsage, "--module"},
		{[]string{"time"}, exitUsage, "--module"},
		{[]string{""}, exitUsage, "folder"},
		{nil, exitUsage, "<dir>"},
	} {
		var out bytes.Buffer
		code := run(append([]string{"new"}, c.args...), &out, &out)
		if code != c.code || !strings.Contains(out.String(), c.says) || !maps.Equal(before, filesBelow(t)) {
			t.Errorf("new %q: exit %d, with files %q: %s", c.args, code, slices.Sorted(maps.Keys(filesBelow(t))), &out)
		}
	}
}
