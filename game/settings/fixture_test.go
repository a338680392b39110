package settings_test

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/settings"
	"github.com/diorama/diorama/internal/testing/must"
)

var best = settings.NewKey("best", 0)

// machine is a player's folder of settings.
type machine struct {
	t       *testing.T
	path    string
	reports []error
}

// newMachine gives the process a new configuration folder, with a settings file unless content is empty.
func newMachine(t *testing.T, content string) *machine {
	t.Helper()
	if runtime.GOOS == "js" {
		t.Skip("it takes a browser")
	}
	home := t.TempDir()
	for _, name := range []string{"XDG_CONFIG_HOME", "HOME", "AppData"} {
		t.Setenv(name, home)
	}
	m := &machine{t: t, path: filepath.Join(must.Get(os.UserConfigDir()), "cave", "settings.json")}
	must.OK(t, os.MkdirAll(filepath.Dir(m.path), 0o700))
	if content != "" {
		m.write(content)
	}
	return m
}

func (m *machine) write(content string) { must.OK(m.t, os.WriteFile(m.path, []byte(content), 0o600)) }

// start runs a copy of the game on the machine.
func (m *machine) start(opts ...game.Option) *game.Game {
	m.t.Helper()
	g := game.New(game.Seed(1), settings.Open("cave", settings.OnError(func(err error) { m.reports = append(m.reports, err) })))
	must.OK(m.t, g.Apply(opts...))
	m.t.Cleanup(func() { _ = settings.Flush(g.World()) })
	return g
}

// quit waits for a game's writes and reports, and returns the file without its white space.
func (m *machine) quit(g *game.Game) string {
	m.t.Helper()
	must.OK(m.t, settings.Flush(g.World()), g.Step(0))
	return strings.Join(strings.Fields(string(must.Get(os.ReadFile(m.path)))), "")
}

// copies returns the contents of the damaged files that were kept aside.
func (m *machine) copies() (contents []string) {
	for _, path := range must.Get(filepath.Glob(filepath.Join(filepath.Dir(m.path), "settings-damaged-*.json"))) {
		contents = append(contents, string(must.Get(os.ReadFile(path))))
	}
	return contents
}

func (m *machine) wantOneReport(text string) {
	m.t.Helper()
	if len(m.reports) != 1 || !strings.Contains(m.reports[0].Error(), text) {
		m.t.Errorf("the reports are %v, want one with %q", m.reports, text)
	}
}
