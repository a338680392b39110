package rollback

import (
	"errors"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/fxamacker/cbor/v2"

	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/internal/testing/must"
)

func TestBuildsAreComparedByWhatBothKnow(t *testing.T) {
	stamped := func(revision, version, diorama string) *debug.BuildInfo {
		info := &debug.BuildInfo{Main: debug.Module{Version: version}, Deps: []*debug.Module{{Path: "github.com/diorama/diorama", Version: diorama}}}
		if revision != "" {
			info.Settings = []debug.BuildSetting{{Key: "GOOS", Value: version}, {Key: "vcs.revision", Value: revision}}
		}
		return info
	}
	replaced := stamped("abc", "v1.0.0", "v0.0.0")
	replaced.Deps[0].Replace = &debug.Module{Path: "../diorama"}
	for name, c := range map[string]struct {
		here, there *debug.BuildInfo
		reason      string
	}{
		"one revision, and other tags":  {stamped("abc", "v1.0.0", "v2.0.0"), stamped("abc", "v0.0.0-2027-abc", "v2.0.0"), ""},
		"one of them has no revision":   {stamped("abc", "v1.0.0", "v2.0.0"), stamped("", "(devel)", "v2.0.0"), ""},
		"one of them has no build info": {stamped("abc", "v1.0.0", "v2.0.0"), nil, ""},
		"Diorama from a folder":         {stamped("abc", "v1.0.0", "v2.0.0"), replaced, ""},
		"another revision":              {stamped("abc", "v1.0.0", "v2.0.0"), stamped("def", "v1.0.0", "v2.0.0"), `revision is "abc" here, and "def"`},
		"another installed version":     {stamped("", "v1.0.0", "v2.0.0"), stamped("", "v1.1.0", "v2.0.0"), "v1.1.0"},
		"another Diorama":               {stamped("abc", "v1.0.0", "v2.0.0"), stamped("abc", "v1.0.0", "v2.1.0"), "Diorama's version"},
	} {
		err := build{Sources: sourcesOf(c.here)}.compare(build{Sources: sourcesOf(c.there)})
		if c.reason == "" && err != nil || c.reason != "" && (!errors.Is(err, ErrBuild) || !strings.Contains(err.Error(), c.reason)) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

// offline returns a match that is connected to nothing, whose game has run some ticks.
func offline(ticks int) *Match {
	type counter struct{ N int }
	g := game.New(game.Seed(uint64(ticks)), game.Entity(nil, counter{ticks}))
	_ = g.Step(ticks)
	return must.Get(newMatch(g, nil))
}

func TestABadStateIsRefusedAndChangesNothing(t *testing.T) {
	for reason, spoil := range map[string]func(*transfer){
		"cut short":    func(t *transfer) { t.Save = t.Save[:len(t.Save)/2] },
		"another hash": func(t *transfer) { t.Hash++ },
		"of tick 6":    func(t *transfer) { t.Save = must.Get(saveGame(offline(6).game, nil)) },
	} {
		var state transfer
		must.OK(t, cbor.Unmarshal(packState(offline(5)), &state))
		spoil(&state)
		joiner := offline(1)
		before := joiner.game.Hash()
		err := loadState(joiner, 5, must.Get(cbor.Marshal(state)))
		if !errors.Is(err, ErrRefused) || !strings.Contains(err.Error(), reason) || joiner.game.Hash() != before {
			t.Errorf("%s: %v", reason, err)
		}
	}
}

func FuzzLoadState(f *testing.F) {
	f.Add(packState(offline(5)))
	f.Add([]byte{0xa0})
	f.Fuzz(func(t *testing.T, packed []byte) {
		joiner := offline(1)
		before := joiner.game.Hash()
		if err := loadState(joiner, 5, packed); err == nil && joiner.game.Engine().Tick() != 5 {
			t.Error("a state of another tick was accepted")
		} else if err != nil && (!errors.Is(err, ErrRefused) || joiner.game.Hash() != before) {
			t.Errorf("the game changed, or the error is no refusal: %v", err)
		}
	})
}

func TestAFailedLoadForgetsTheTypesThatTheOtherPeerNamed(t *testing.T) {
	type spawnedLater struct{ N int }
	donor, joiner := offline(5), offline(1)
	must.Get(donor.game.AddEntity(spawnedLater{1}))
	wantTick := uint64(6)
	err := loadState(joiner, wantTick, packState(donor))
	if err == nil || !strings.Contains(err.Error(), "of tick 5") || len(joiner.state.GivenTypes) > 0 {
		t.Errorf("the error is %v, and the given types are %v", err, joiner.state.GivenTypes)
	}
}
