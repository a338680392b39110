package sound_test

import (
	"bytes"
	"errors"
	"io/fs"
	"math"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game/save"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/sound"
	"github.com/diorama/diorama/transform"
)

// newLevelGame returns a game with an open device and an inactive scene "cave", whose music is the file "a".
func newLevelGame(t *testing.T) *soundGame {
	g := newSoundGame(t, stereoFloat.file(rate, tone))
	g.must(g.AddScene(scene.New("cave", scene.Systems(sound.System()), scene.Entity(entity.Name("music"), sound.Source{File: "a"}))))
	g.readFrames(1)
	return g
}

// wantMusicFrom checks that the file "a" plays, alone and once, and had reached a frame when this was called.
func (g *soundGame) wantMusicFrom(frame int) {
	g.Helper()
	g.wantFiles("a")
	g.readFrames(rampFrames)
	g.wantFrames(frame+rampFrames, 1000-rampFrames, tone, 1e-6)
}

func TestALevelsMusicPlaysOnceAfterALoad(t *testing.T) {
	g := newLevelGame(t)
	g.must(g.SwitchScene("play", "cave"), g.Step(5))
	g.wantMusicFrom(0)
	var file bytes.Buffer
	g.must(save.Write(&file, g.Game), g.Step(5), save.Read(bytes.NewReader(file.Bytes()), g.Game))
	g.wantMusicFrom(1000)

	fresh := newLevelGame(t)
	fresh.must(save.Read(&file, fresh.Game))
	fresh.wantMusicFrom(0)
	fresh.must(fresh.Step(5))
	fresh.wantMusicFrom(1000)
}

func TestALevelsMusicPlaysOnceAfterARewind(t *testing.T) {
	g := newLevelGame(t)
	before, err := g.Snapshot()
	g.must(err, g.SwitchScene("play", "cave"), g.Step(5))
	during, err := g.Snapshot()
	g.must(err)
	for i := range 3 {
		g.must(g.Step(5), g.Restore(during))
		g.wantMusicFrom(1000 * i)
	}
	g.must(g.Restore(before))
	g.wantFiles("")
	g.wantLevels(0, 0)
	g.must(g.Restore(during))
	g.wantMusicFrom(0)
}

func TestALevelsMusicPlaysOnceAfterAReturnToTheScene(t *testing.T) {
	g := newLevelGame(t)
	g.must(g.SwitchScene("play", "cave"))
	g.wantMusicFrom(0)
	g.must(g.PushScene("menu"), g.Step(1))
	g.wantLevels(0, 0)
	g.must(g.PopScene())
	g.wantMusicFrom(1000 + rampFrames)
	g.must(g.SwitchScene("cave", "menu"))
	g.wantLevels(0, 0)
	g.must(g.SwitchScene("menu", "cave"))
	g.wantMusicFrom(0)
}

func TestMusicPlaysOnThroughARestartAndIntoASceneWithTheSame(t *testing.T) {
	g := newLevelGame(t)
	g.spawn("menu", sound.Source{File: "a"})
	g.must(g.SwitchScene("play", "cave"))
	g.wantMusicFrom(0)
	g.must(g.RestartScene("cave"))
	g.wantMusicFrom(1000)
	g.must(g.SwitchScene("cave", "menu"))
	g.wantMusicFrom(2000)
}

func TestASourceInTwoScenesPlaysOnceAndWhileEitherRuns(t *testing.T) {
	g := newLevelGame(t)
	id := g.spawn("play", sound.Source{File: "a"})
	g.must(g.Enter("menu", id), g.ActivateScene("menu"))
	g.wantMusicFrom(0)
	g.must(g.DeactivateScene("menu"), g.PushScene("menu"), g.Step(1))
	g.wantMusicFrom(1000)
}

func TestASourceEndsWithItsSceneEvenIfNoTickRuns(t *testing.T) {
	g := newLevelGame(t)
	g.must(g.ActivateScene("cave"), g.RemoveScene("cave"), g.Frame(0))
	g.wantFiles("")
}

func TestASourceFollowsItsComponentAndIgnoresEvents(t *testing.T) {
	g := newSoundGame(t, stereoFloat.file(100, constant(0.75)))
	id := g.spawn("play", sound.Source{File: "dc"})
	set := func(s sound.Source) { g.must(g.World().Insert(id, s), g.Step(1)) }
	g.must(g.Step(1))
	send(g, sound.Stop{})
	send(g, sound.SetVolume{Name: "dc"})
	g.wantLevels(0.25, 0.25)
	set(sound.Source{File: "dc", Volume: optional.Of(2), Pan: 0.5})
	g.wantLevels(0.25, 0.5)
	set(sound.Source{File: "dc", Fade: 0.1})
	g.wantLevels(0.25, 0.25)

	set(sound.Source{File: "a", Fade: 0.1})
	g.wantFrames(1, rate/20, line(0.25, 0.75, 0.1), 1e-5)
	g.must(g.Step(1)) // a tick does not disturb the cross-fade
	g.wantFrames(rate/20+1, rate/10, line(0.25, 0.75, 0.1), 1e-5)
	set(sound.Source{})
	g.wantFrames(1, rate/20, line(0.75, 0, 0.1), 1e-5)
	set(sound.Source{File: "a", Fade: 0.1}) // it comes back, with no second copy
	g.wantFrames(1, rate/5, line(0.375, 0.75, 0.1), 1e-5)
	g.must(entity.Remove[sound.Source](g.World(), id), g.Step(1))
	g.wantFrames(1, rate/5, line(0.75, 0, 0.1), 1e-5)
}

func TestASourceHasAPositionOnlyIfItHasARange(t *testing.T) {
	g := newSoundGame(t, nil)
	g.spawn("play", sound.Listener{})
	id := g.spawn("play", at(50, 0), sound.Source{File: "dc"})
	g.must(g.Step(1))
	g.wantLevels(0.25, 0.25)
	g.must(g.World().Insert(id, sound.Source{File: "dc", Range: optional.Of(100)}), g.Step(1))
	g.wantLevels(0.0625, 0.125)
}

func TestOfTooManySourcesTheMusicAndTheNearestAreHeard(t *testing.T) {
	g := newSoundGame(t, stereoFloat.file(100, tone))
	ears := g.spawn("play", at(0, 0), sound.Listener{})
	for i := range 500 {
		g.spawn("play", at(float32(i), 0), sound.Source{File: "dc", Range: optional.Of(100)})
	}
	g.spawn("play", sound.Source{File: "a", Volume: optional.Of(0)})
	for _, x := range []float32{250, 400} {
		g.must(g.World().Insert(ears, at(x, 0)), g.Step(1))
		music, torches := 0, 0
		for _, p := range g.mixer.Playing() {
			if pose, placed := entity.Value[transform.Transform2d](g.World(), p.Entity); !placed {
				music++
			} else if math.Abs(float64(pose.Position.X()-x)) < sound.MaxSources/2 {
				torches++
			}
		}
		if music != 1 || torches != sound.MaxSources-1 || len(g.mixer.Playing()) != sound.MaxSources {
			t.Errorf("at %v, %d music and %d near torches play", x, music, torches)
		}
	}
	send(g, sound.Play{File: "dc", Loop: true})
	if n := len(g.mixer.Playing()); n != sound.MaxSources+1 {
		t.Errorf("with an event's sound too, %d play", n)
	}
}

func TestPlayingSourcesLeavesTheSimulationAlone(t *testing.T) {
	play := func(device bool) uint64 {
		g := newSoundGame(t, nil)
		g.spawn("play", at(1, 2), sound.Listener{})
		id := g.spawn("play", at(3, 4), sound.Source{File: "dc", Range: optional.Of(50)})
		for range 10 {
			if g.must(g.Step(1)); device {
				send(g, sound.Play{File: "dc", Entity: id, Group: "g"})
				g.readFrames(999)
			}
		}
		return g.Hash()
	}
	if play(true) != play(false) {
		t.Error("the hash depends on what is heard")
	}
}

func TestABadComponentFailsTheGameAndIsNamed(t *testing.T) {
	for _, c := range []struct {
		component any
		want      error
	}{
		{sound.Source{File: "gone.ogg"}, fs.ErrNotExist},
		{sound.Source{File: "dc", Pitch: optional.Of(-1)}, sound.ErrInvalid},
		{sound.Listener{Panning: optional.Of(float32(math.NaN()))}, sound.ErrInvalid},
	} {
		g := newSoundGame(t, nil)
		g.spawn("play", sound.Source{File: "dc"})
		g.spawn("play", entity.Name("radio"), c.component)
		if err := g.Step(1); !errors.Is(err, c.want) || !strings.Contains(err.Error(), `"radio"`) {
			t.Errorf("%+v gave %v", c.component, err)
		}
	}
}

func TestAGameThatToleratesBadAssetsPlaysSilenceAndIsToldOnce(t *testing.T) {
	g := newSoundGame(t, damagedLongMP3(t))
	g.files["text"] = &fstest.MapFile{Data: []byte("not a sound")}
	var told []string
	render.DisplayOf(g.World()).OnAssetError = func(err error) { told = append(told, err.Error()) }
	startConstantLoop(g, "music", "")
	g.spawn("play", sound.Source{File: "a"})
	for range 3 {
		send(g, sound.Play{File: "gone.ogg", Name: "music", Loop: true})
		send(g, sound.Play{File: "text"})
		g.must(g.Step(1))
		g.readFrames(rate / 2)
	}
	g.wantFrames(0, 1000, constant(0), 0)
	if len(told) != 3 || !strings.Contains(told[0], `"gone.ogg"`) || !strings.Contains(told[1], `"text"`) || !strings.Contains(told[2], `"a"`) {
		t.Errorf("it was told %q", told)
	}
	if err := g.mixer.Load("gone.ogg"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("Load gave %v", err)
	}
}

func TestASourceIsHeardFromItsRestoredPlaceAtOnce(t *testing.T) {
	g := newSoundGame(t, nil)
	g.spawn("play", sound.Listener{})
	cart := g.spawn("play", at(0, 50))
	g.spawn("play", at(0, 25), entity.ChildOf(cart), sound.Source{File: "dc", Range: optional.Of(100)})
	snapshot, err := g.Snapshot()
	hash := g.Hash()
	g.must(err, g.World().Insert(cart, at(0, -25)), g.Step(1))
	g.wantLevels(0.25, 0.25)
	g.must(g.Restore(snapshot))
	g.wantLevels(0.0625, 0.0625)
	if g.Hash() != hash {
		t.Error("reading the restored sources changed the hash")
	}
}
