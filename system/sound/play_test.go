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

// hum starts a loop that stays at a quarter of full scale, and lets it settle.
func hum(r *rig, name, sceneID string) {
	send(r, sound.Play{File: "dc", Name: name, Loop: true, Scene: sceneID})
	r.listen(1000)
}

func TestVolumesGlideAndSoundsAddUp(t *testing.T) {
	r := newRig(t, nil)
	hum(r, "one", "")
	hum(r, "two", "")
	r.hear(0, 10, level(0.5), 1e-6)
	send(r, sound.SetVolume{Name: "one", Volume: 2})
	r.glide(0.5, 0.75)
	send(r, sound.SetVolume{Volume: 0.5})
	r.glide(0.75, 0.375)
	send(r, sound.Stop{Name: "one"})
	r.glide(0.375, 0.125)
	send(r, sound.SetVolume{Name: "dc", Volume: 0})
	r.glide(0.125, 0)
	r.playing("two")
	send(r, sound.SetVolume{Name: "two", Volume: sound.MaxVolume})
	r.listen(fade)
	r.hear(0, 10, level(1), 0)
	send(r, sound.Stop{})
	r.playing("")
}

func TestVolumesSetBeforeASoundIsHeardApplyAtOnce(t *testing.T) {
	r := newRig(t, plain.file(100, level(0.5)))
	send(r, sound.Play{File: "a"})
	send(r, sound.SetVolume{Name: "a", Volume: 0.5})
	send(r, sound.SetVolume{Volume: 0.5})
	r.hear(0, 100, level(0.125), 0)
}

func TestAVolumeOfZeroIsSilenceAndOneLeftOutIsFull(t *testing.T) {
	for volume, want := range map[optional.Float]float64{{}: 0.5, optional.Of(0): 0, optional.Of(0.5): 0.25} {
		r := newRig(t, plain.file(100, level(0.5)))
		send(r, sound.Play{File: "a", Volume: volume})
		r.hear(0, 100, level(want), 0)
	}
}

func TestALoopThatIsPlayedAgainAtZeroFadesOutAndCanComeBack(t *testing.T) {
	r := newRig(t, nil)
	hum(r, "engine", "")
	send(r, sound.Play{File: "dc", Name: "engine", Loop: true, Volume: optional.Of(0)})
	r.glide(0.25, 0)
	send(r, sound.SetVolume{Name: "engine", Volume: 1})
	r.glide(0, 0.25)
}

func TestANameReplacesItsSoundButTheSameLoopPlaysOn(t *testing.T) {
	r := newRig(t, plain.file(rate, tone))
	music := sound.Play{File: "a", Name: "music", Loop: true}
	send(r, music)
	r.listen(77)
	send(r, music)
	r.hear(77, 100, tone, 1e-7)
	hum(r, "music", "")
	r.hear(0, 100, level(0.25), 1e-6)
	r.playing("music")
}

func TestAnEventIsHeardOnceHoweverItIsSent(t *testing.T) {
	r := newRig(t, nil)
	r.must(r.ActivateScene("menu"), r.AddSystem("play", system.New("bell", func(c *system.Context) error {
		system.On(c, func(system.Computation) { system.Emit(c, sound.Play{File: "dc"}) })
		return nil
	})), eventbus.Post(r.EventBus(), sound.Play{File: "dc"}), r.Step(1))
	if n := len(r.mixer.Playing()); n != 2 || !r.mixer.Used() || newRig(t, nil).mixer.Used() {
		t.Errorf("%d sounds play, and Used is %v", n, r.mixer.Used())
	}
}

func TestASoundPausesAndEndsWithItsScene(t *testing.T) {
	r := newRig(t, plain.file(rate, tone))
	send(r, sound.Play{File: "a", Name: "wind", Scene: "play"})
	r.listen(100)
	r.must(r.PushScene("menu"))
	r.listen(fade)
	send(r, sound.Play{File: "dc", Name: "late", Scene: "play"})
	r.hear(0, 1234, level(0), 0)
	send(r, sound.Stop{Name: "late"})
	r.must(r.PopScene())
	r.listen(fade)
	r.hear(100+2*fade, 500, tone, 1e-7)
	hum(r, "free", "")
	r.must(r.SwitchScene("play", "menu"))
	r.listen(fade)
	r.hear(0, 500, level(0.25), 1e-6)
	r.playing("free")
}

func TestMusicFromPopulateStartsAfreshWithItsScene(t *testing.T) {
	r := newRig(t, plain.file(rate, tone))
	r.must(r.AddScene(scene.New("cave", scene.Populate(func(c *system.Context) error {
		system.Emit(c, sound.Play{File: "a", Loop: true, Scene: c.Scene()})
		return nil
	}))), r.ActivateScene("cave"))
	r.hear(0, 77, tone, 1e-7)
	r.must(r.RestartScene("cave"))
	r.listen(fade)
	r.hear(fade, 500, tone, 1e-7)
}

func TestARestoreEndsOnlyTheSoundsOfTheAbandonedFuture(t *testing.T) {
	r := newRig(t, nil)
	r.must(r.Step(1))
	hash := r.Hash()
	hum(r, "kept", "play")
	if r.Hash() != hash {
		t.Error("playing changed the game's state")
	}
	snapshot, err := r.Snapshot()
	r.must(err, r.PushScene("menu"))
	hum(r, "menu's", "menu")
	r.must(eventbus.Post(r.EventBus(), sound.Play{File: "dc", Name: "later"}), r.Step(1))
	r.playing("kept menu's later")
	r.must(r.Restore(snapshot))
	r.playing("kept")
	r.listen(fade)
	r.hear(0, 100, level(0.25), 1e-6)
}

func TestATimelessSoundOutlastsARestore(t *testing.T) {
	r := newRig(t, nil)
	snapshot, err := r.Snapshot()
	r.must(err, r.Step(1))
	send(r, sound.Play{File: "dc", Name: "music", Timeless: true})
	send(r, sound.Play{File: "dc", Name: "bang"})
	r.must(r.Restore(snapshot))
	r.playing("music")
}

func TestWithNoDeviceSoundsEndOnTimeAndTicksAllocateNothing(t *testing.T) {
	r := newRig(t, nil)
	hum(r, "loop", "")
	r.must(r.stream.Close())
	send(r, sound.Play{File: "dc", Name: "second"})
	r.must(r.Step(59))
	r.playing("loop second")
	r.must(r.Step(1))
	r.playing("loop")
	if _, err := r.stream.Read(make([]byte, 8)); !errors.Is(err, io.EOF) {
		t.Errorf("a closed stream gave %v", err)
	}
	if n := testing.AllocsPerRun(50, func() { _ = r.Step(1) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestOneVoiceTooManyEndsTheOldestThatDoesNotLoop(t *testing.T) {
	r := newRig(t, nil)
	hum(r, "music", "")
	want := "music"
	for i := range 1000 {
		if send(r, sound.Play{File: "dc", Name: fmt.Sprint(i)}); i > 1000-sound.MaxVoices {
			want += fmt.Sprint(" ", i)
		}
	}
	r.playing(want)
	for range sound.MaxVoices - 1 {
		send(r, sound.Play{File: "dc", Loop: true})
	}
	send(r, sound.Play{File: "dc"})
	if list := r.mixer.Playing(); len(list) != sound.MaxVoices || slices.ContainsFunc(list, func(p sound.Play) bool { return !p.Loop }) {
		t.Errorf("playing %v", list)
	}
	if eventbus.Publish(r.EventBus(), sound.Play{File: "dc", Loop: true}); !errors.Is(r.Err(), sound.ErrInvalid) {
		t.Errorf("one loop too many gave %v", r.Err())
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
		r := newRig(t, nil)
		if eventbus.Publish(r.EventBus(), c.play); !errors.Is(r.Err(), c.want) || len(r.mixer.Playing()) > 0 {
			t.Errorf("%+v gave %v", c.play, r.Err())
		}
	}
}

func TestAReadMayEndInsideAFrame(t *testing.T) {
	r := newRig(t, plain.file(500, tone))
	send(r, sound.Play{File: "a"})
	r.stream = io.NopCloser(iotest.OneByteReader(r.mixer.Open()))
	r.hear(0, 500, tone, 1e-7)
}

func TestADeviceReadsWhileTheGamePlays(t *testing.T) {
	r := newRig(t, ogg(t, "short.ogg"))
	stream := r.mixer.Open()
	var device sync.WaitGroup
	device.Go(func() {
		if _, err := io.CopyN(io.Discard, stream, 8*rate/4); err != nil {
			t.Error(err)
		}
	})
	for i := range 200 {
		send(r, sound.Play{File: "a", Name: fmt.Sprint(i % 2), Loop: true, Scene: "play"})
		send(r, sound.SetVolume{Volume: float32(i % 3)})
		r.must(r.PushScene("menu"), r.Step(1), r.PopScene())
	}
	device.Wait()
	r.playing("0 1")
}
