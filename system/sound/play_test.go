package sound_test

import (
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"sync"
	"testing"
	"testing/iotest"

	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/sound"
)

// startConstantLoop loops the file "dc", and reads past the end of any ramp.
func startConstantLoop(g *soundGame, name, sceneID string) {
	send(g, sound.Play{File: "dc", Name: name, Loop: true, Scene: sceneID})
	g.readFrames(1000)
}

func TestVolumesRampAndSoundsAddUp(t *testing.T) {
	g := newSoundGame(t, nil)
	startConstantLoop(g, "one", "")
	startConstantLoop(g, "two", "")
	g.wantFrames(0, 10, constant(0.5), 1e-6)
	send(g, sound.SetVolume{Name: "one", Volume: 2})
	g.wantRamp(0.5, 0.75)
	send(g, sound.SetVolume{Volume: 0.5})
	g.wantRamp(0.75, 0.375)
	send(g, sound.Stop{Name: "one"})
	g.wantRamp(0.375, 0.125)
	send(g, sound.SetVolume{Name: "dc", Volume: 0})
	g.wantRamp(0.125, 0)
	g.wantPlaying("two")
	send(g, sound.SetVolume{Volume: 1})
	send(g, sound.SetVolume{Name: "two", Volume: sound.MaxVolume})
	g.readFrames(rampFrames)
	g.wantFrames(0, 10, constant(1), 0)
	send(g, sound.Stop{})
	g.wantPlaying("")
}

func TestVolumesSetBeforeASoundIsHeardApplyAtOnce(t *testing.T) {
	g := newSoundGame(t, stereoFloat.file(100, constant(0.5)))
	send(g, sound.Play{File: "a"})
	send(g, sound.SetVolume{Name: "a", Volume: 0.5})
	send(g, sound.SetVolume{Volume: 0.5})
	g.wantFrames(0, 100, constant(0.125), 0)
}

func TestAVolumeOfZeroIsSilenceAndOneLeftOutIsFull(t *testing.T) {
	for volume, want := range map[optional.Float]float64{{}: 0.5, optional.Of(0): 0, optional.Of(0.5): 0.25} {
		g := newSoundGame(t, stereoFloat.file(100, constant(0.5)))
		send(g, sound.Play{File: "a", Volume: volume})
		g.wantFrames(0, 100, constant(want), 0)
	}
}

func TestALoopThatIsPlayedAgainAtZeroFadesOutAndCanComeBack(t *testing.T) {
	g := newSoundGame(t, nil)
	startConstantLoop(g, "engine", "")
	send(g, sound.Play{File: "dc", Name: "engine", Loop: true, Volume: optional.Of(0)})
	g.wantRamp(0.25, 0)
	send(g, sound.SetVolume{Name: "engine", Volume: 1})
	g.wantRamp(0, 0.25)
}

func TestANameReplacesItsSoundButTheSameLoopPlaysOn(t *testing.T) {
	g := newSoundGame(t, stereoFloat.file(rate, tone))
	music := sound.Play{File: "a", Name: "music", Loop: true}
	send(g, music)
	g.readFrames(77)
	send(g, music)
	g.wantFrames(77, 100, tone, 1e-7)
	startConstantLoop(g, "music", "")
	g.wantFrames(0, 100, constant(0.25), 1e-6)
	g.wantPlaying("music")
}

func TestAnEventIsHeardOnceHoweverItIsSent(t *testing.T) {
	g := newSoundGame(t, nil)
	g.must(g.ActivateScene("menu"), g.AddSystem("play", system.New("bell", func(c *system.Context) error {
		system.On(c, func(system.Computation) { system.Emit(c, sound.Play{File: "dc"}) })
		return nil
	})), eventbus.Post(g.EventBus(), sound.Play{File: "dc"}), g.Step(1))
	if n := len(g.mixer.Playing()); n != 2 || !g.mixer.Used() || newSoundGame(t, nil).mixer.Used() {
		t.Errorf("%d sounds play, and Used is %v", n, g.mixer.Used())
	}
}

func TestASoundPausesAndEndsWithItsScene(t *testing.T) {
	g := newSoundGame(t, stereoFloat.file(rate, tone))
	send(g, sound.Play{File: "a", Name: "wind", Scene: "play"})
	g.readFrames(100)
	g.must(g.PushScene("menu"))
	g.readFrames(rampFrames)
	send(g, sound.Play{File: "dc", Name: "late", Scene: "play"})
	g.wantFrames(0, 1234, constant(0), 0)
	send(g, sound.Stop{Name: "late"})
	g.must(g.PopScene())
	g.readFrames(rampFrames)
	g.wantFrames(100+2*rampFrames, 500, tone, 1e-7)
	startConstantLoop(g, "free", "")
	g.must(g.SwitchScene("play", "menu"))
	g.readFrames(rampFrames)
	g.wantFrames(0, 500, constant(0.25), 1e-6)
	g.wantPlaying("free")
}

func TestMusicFromPopulateStartsAfreshWithItsScene(t *testing.T) {
	g := newSoundGame(t, stereoFloat.file(rate, tone))
	g.must(g.AddScene(scene.New("cave", scene.Populate(func(c *system.Context) error {
		system.Emit(c, sound.Play{File: "a", Loop: true, Scene: c.Scene()})
		return nil
	}))), g.ActivateScene("cave"))
	g.wantFrames(0, 77, tone, 1e-7)
	g.must(g.RestartScene("cave"))
	g.readFrames(rampFrames)
	g.wantFrames(rampFrames, 500, tone, 1e-7)
}

func TestARestoreEndsOnlyTheSoundsThatTheSnapshotWouldNotHave(t *testing.T) {
	g := newSoundGame(t, nil)
	g.must(g.Step(1))
	hash := g.Hash()
	startConstantLoop(g, "kept", "play")
	if g.Hash() != hash {
		t.Error("playing changed the game's state")
	}
	snapshot, err := g.Snapshot()
	g.must(err, g.PushScene("menu"))
	startConstantLoop(g, "menu's", "menu")
	g.must(eventbus.Post(g.EventBus(), sound.Play{File: "dc", Name: "later"}), g.Step(1))
	g.wantPlaying("kept menu's later")
	g.must(g.Restore(snapshot))
	g.wantPlaying("kept")
	g.readFrames(rampFrames)
	g.wantFrames(0, 100, constant(0.25), 1e-6)
}

func TestATimelessSoundOutlastsARestore(t *testing.T) {
	g := newSoundGame(t, nil)
	snapshot, err := g.Snapshot()
	g.must(err, g.Step(1))
	send(g, sound.Play{File: "dc", Name: "music", Timeless: true})
	send(g, sound.Play{File: "dc", Name: "bang"})
	g.must(g.Restore(snapshot))
	g.wantPlaying("music")
}

func TestWithNoDeviceSoundsEndOnTimeAndTicksAllocateNothing(t *testing.T) {
	g := newSoundGame(t, nil)
	startConstantLoop(g, "loop", "")
	g.must(g.stream.Close())
	send(g, sound.Play{File: "dc", Name: "second"})
	g.must(g.Step(59))
	g.wantPlaying("loop second")
	g.must(g.Step(1))
	g.wantPlaying("loop")
	if _, err := g.stream.Read(make([]byte, 8)); !errors.Is(err, io.EOF) {
		t.Errorf("a closed stream gave %v", err)
	}
	if n := testing.AllocsPerRun(50, func() { _ = g.Step(1) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestOneVoiceTooManyEndsTheOldestThatDoesNotLoop(t *testing.T) {
	g := newSoundGame(t, nil)
	startConstantLoop(g, "music", "")
	want := "music"
	for i := range 1000 {
		if send(g, sound.Play{File: "dc", Name: fmt.Sprint(i)}); i > 1000-sound.MaxVoices {
			want += fmt.Sprint(" ", i)
		}
	}
	g.wantPlaying(want)
	for range sound.MaxVoices - 1 {
		send(g, sound.Play{File: "dc", Loop: true})
	}
	send(g, sound.Play{File: "dc"})
	if list := g.mixer.Playing(); len(list) != sound.MaxVoices || slices.ContainsFunc(list, func(p sound.Play) bool { return !p.Loop }) {
		t.Errorf("playing %v", list)
	}
	if eventbus.Publish(g.EventBus(), sound.Play{File: "dc", Loop: true}); !errors.Is(g.Err(), sound.ErrInvalid) {
		t.Errorf("one loop too many gave %v", g.Err())
	}
}

func TestABadRequestFailsTheGameAndPlaysNothing(t *testing.T) {
	for _, c := range []struct {
		play sound.Play
		want error
	}{
		{sound.Play{File: "dc", Volume: optional.Of(-1)}, sound.ErrInvalid},
		{sound.Play{File: "dc", Volume: optional.Of(100)}, sound.ErrInvalid},
		{sound.Play{File: "dc", Volume: optional.Of(float32(math.NaN()))}, sound.ErrInvalid},
		{sound.Play{File: "dc", Scene: "paly"}, scene.ErrUnknownScene},
	} {
		g := newSoundGame(t, nil)
		if eventbus.Publish(g.EventBus(), c.play); !errors.Is(g.Err(), c.want) || len(g.mixer.Playing()) > 0 {
			t.Errorf("%+v gave %v", c.play, g.Err())
		}
	}
}

func TestAReadMayEndInsideAFrame(t *testing.T) {
	g := newSoundGame(t, stereoFloat.file(500, tone))
	send(g, sound.Play{File: "a"})
	g.stream = io.NopCloser(iotest.OneByteReader(g.mixer.Open()))
	g.wantFrames(0, 500, tone, 1e-7)
}

func TestADeviceReadsWhileTheGamePlays(t *testing.T) {
	g := newSoundGame(t, readTestdata(t, "short.ogg"))
	stream := g.mixer.Open()
	var device sync.WaitGroup
	device.Go(func() {
		if _, err := io.CopyN(io.Discard, stream, 8*rate/4); err != nil {
			t.Error(err)
		}
	})
	for i := range 200 {
		send(g, sound.Play{File: "a", Name: fmt.Sprint(i % 2), Loop: true, Scene: "play"})
		send(g, sound.SetVolume{Volume: float32(i % 3)})
		g.must(g.PushScene("menu"), g.Step(1), g.PopScene())
	}
	device.Wait()
	g.wantPlaying("0 1")
}
