package settings_test

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/internal/userdata"
	"github.com/diorama/diorama/game/settings"
	"github.com/diorama/diorama/internal/testing/must"
)

func TestAFileMayBeSavedByAnyEditor(t *testing.T) {
	const text = "{\r\n\t\"name\" : \"Zoë\"\r\n}\r\n\r\n"
	for name, content := range map[string]string{
		"CRLF and tabs": text, "a byte order mark": "\ufeff" + text,
		"UTF-16 LE": must.Get(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)),
		"UTF-16 BE": must.Get(unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(text)),
	} {
		if got := settings.NewKey("name", "").Get(newMachine(t, content).start().World()); got != "Zoë" {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestADamagedFileIsKeptAsideAndReported(t *testing.T) {
	for content, report := range map[string]string{
		"{\n\"best\": 12,\n}":  "line 3 is not JSON",
		`{"best": 1`:           "line 1 is not JSON",
		"{\"best\": \"\xeb\"}": "not UTF-8",
		"\x00\x00\x00":         "not UTF-8",
		"[12]":                 "not a JSON object",
		"null":                 "not a JSON object",
		`{"best": "many"}`:     `"best": json: cannot unmarshal string`,
	} {
		for _, readFirst := range []bool{true, false} {
			m := newMachine(t, content)
			g := m.start()
			if readFirst && best.Get(g.World()) != 0 {
				t.Errorf("%q: the value is not the default", content)
			}
			must.OK(t, best.Set(g.World(), 5))
			if got := m.quit(g); got != `{"best":5}` || !slices.Equal(m.copies(), []string{content}) {
				t.Errorf("%q: the file is %s, and its copies %q", content, got, m.copies())
			}
			if m.wantOneReport(report); !errors.Is(errors.Join(m.reports...), settings.ErrDamaged) {
				t.Errorf("%q: the report is not ErrDamaged", content)
			}
		}
	}
}

func TestAFileThatIsDamagedDuringPlayIsKeptAsideAndRebuilt(t *testing.T) {
	m := newMachine(t, `{"other": 1}`)
	g := m.start()
	m.write("oops")
	must.OK(t, best.Set(g.World(), 5))
	if got := m.quit(g); got != `{"best":5,"other":1}` || !slices.Equal(m.copies(), []string{"oops"}) {
		t.Errorf("the file is %s, and its copies %q", got, m.copies())
	}
}

func TestAFileThatCouldNotBeReadIsNeverReplaced(t *testing.T) {
	for report, spoil := range map[string]func(*machine){
		"larger than the limit": func(m *machine) { m.write(strings.Repeat(" ", settings.MaxBytes+1)) },
		"not being read":        func(m *machine) { must.OK(t, os.Mkdir(m.path, 0o700)) }, // unlike a mode, this stops root too
	} {
		m := newMachine(t, "")
		spoil(m)
		g := m.start()
		must.OK(t, os.Remove(m.path))
		m.write(`{"best": 1000}`)
		must.OK(t, best.Set(g.World(), 5))
		if settings.Flush(g.World()) == nil || best.Get(g.World()) != 5 || best.Get(m.start().World()) != 1000 {
			t.Errorf("%s: the file was replaced, or the game lost its value", report)
		}
		must.OK(t, g.Step(0))
		m.wantOneReport(report)
	}
}

func TestAFailedWriteIsReportedOnceAndTriedAgain(t *testing.T) {
	m := newMachine(t, "")
	g := m.start()
	must.OK(t, os.Mkdir(m.path, 0o700))
	for score := range 3 {
		if must.OK(t, best.Set(g.World(), score)); settings.Flush(g.World()) == nil {
			t.Error("Flush hides the failure")
		}
	}
	must.OK(t, os.Remove(m.path))
	if got := m.quit(g); got != `{"best":2}` {
		t.Errorf("the file is %s", got)
	}
	m.wantOneReport("not being stored")
}

func TestSetDoesNotWaitForTheDiskAndStartDoes(t *testing.T) {
	m := newMachine(t, "")
	g := m.start()
	unlock := must.Get(userdata.Lock(userdata.Text("cave", "settings", ".json"))) // which holds every write up
	for score := range 1001 {
		must.OK(t, best.Set(g.World(), score))
	}
	if _, err := os.Stat(m.path); err == nil {
		t.Error("the file was written in spite of the lock")
	}
	unlock()
	g.Stop()
	must.OK(t, g.Start(t.Context()))
	if got := best.Get(m.start().World()); got != 1000 || m.reports != nil {
		t.Errorf("the next run has %d, and the reports are %v", got, m.reports)
	}
}

func TestRunningCopiesKeepEachOthersKeys(t *testing.T) {
	m := newMachine(t, "")
	key := func(copyNumber, i int) *settings.Key[bool] {
		return settings.NewKey(fmt.Sprint(copyNumber, "-", i), false)
	}
	var copies sync.WaitGroup
	for n, g := range []*game.Game{m.start(), m.start()} {
		copies.Go(func() {
			for i := range 20 {
				if err := errors.Join(key(n, i).Set(g.World(), true), settings.Flush(g.World())); err != nil {
					t.Error(err)
				}
			}
		})
	}
	copies.Wait()
	if got := m.quit(m.start()); strings.Count(got, "true") != 40 {
		t.Errorf("the file is %s", got)
	}
}
