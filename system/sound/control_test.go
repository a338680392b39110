package sound_test

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/sound"
)

// line is a wave that goes straight from one level to another in some seconds, and stays there.
func line(from, to, seconds float64) wave {
	return func(s float64, _ int) float64 { return from + (to-from)*min(s/seconds, 1) }
}

func TestPitchScalesTheSpeed(t *testing.T) {
	for _, hz := range []int{22_050, rate, sound.MaxFileRate} {
		for _, pitch := range []float32{0.25, 0.9, 2, sound.MaxPitch} {
			t.Run(fmt.Sprint(hz, pitch), func(t *testing.T) {
				g := newSoundGame(t, wavFormat{bits: 24, channels: 2, rate: hz}.file(hz/50, tone))
				send(g, sound.Play{File: "a", Loop: true, Pitch: optional.Of(pitch)})
				g.readFrames(20)
				g.wantFrames(20, 5000, func(s float64, channel int) float64 { return tone(s*float64(pitch), channel) }, 1e-4)
			})
		}
	}
}

func TestAPitchedSoundEndsOnTimeWithNoDevice(t *testing.T) {
	g := newSoundGame(t, nil)
	send(g, sound.Play{File: "dc", Name: "it", Pitch: optional.Of(2)})
	g.must(g.Step(15)) // half of the file
	send(g, sound.SetPitch{Name: "it", Pitch: 0.5})
	g.must(g.Step(59))
	g.wantPlaying("it")
	g.must(g.Step(1))
	g.wantPlaying("")
}

func TestAPitchGlidesAndAtZeroHoldsItsPlaceInSilence(t *testing.T) {
	g := newSoundGame(t, stereoFloat.file(rate, line(0, 1, 1))) // each sample is its own time
	send(g, sound.Play{File: "a", Name: "it"})
	send(g, sound.SetPitch{Name: "it", Pitch: 0, Fade: 0.5})
	g.wantFrames(0, rate/2, func(s float64, _ int) float64 { return s - s*s }, 1e-4)
	g.wantRamp(0.25, 0)
	g.wantFrames(0, rate, constant(0), 0)
	send(g, sound.SetPitch{Name: "it", Pitch: 1})
	g.readFrames(rampFrames)
	g.wantFrames(rate/4+rampFrames/2, 1000, line(0, 1, 1), 1e-4)
}

func TestPanTurnsTheFarSideDown(t *testing.T) {
	g := newSoundGame(t, nil)
	send(g, sound.Play{File: "dc", Name: "it", Loop: true, Pan: -1})
	g.wantLevels(0.25, 0)
	send(g, sound.SetPan{Name: "it", Pan: 0.5})
	g.wantLevels(0.125, 0.25)
	send(g, sound.SetPan{Pan: 0})
	g.wantLevels(0.25, 0.25)
}

func TestFadesAreStraightLines(t *testing.T) {
	g := newSoundGame(t, stereoFloat.file(100, constant(0.25)))
	send(g, sound.Play{File: "a", Name: "it", Group: "g", Loop: true, Fade: 0.1})
	g.wantFrames(1, rate/5, line(0, 0.25, 0.1), 1e-5)
	send(g, sound.SetVolume{Name: "it", Volume: 2, Fade: 0.3})
	g.wantFrames(1, rate/2, line(0.25, 0.5, 0.3), 1e-5)
	send(g, sound.SetVolume{Group: "g", Volume: 0.5, Fade: 0.05})
	g.wantFrames(1, rate/10, line(0.5, 0.25, 0.05), 1e-5)
	send(g, sound.SetVolume{Volume: 3, Fade: 0.05})
	g.wantFrames(1, rate/10, line(0.25, 0.75, 0.05), 1e-5)
	send(g, sound.Stop{Name: "it", Fade: 0.2})
	g.wantPlaying("")
	g.wantFrames(1, rate/4, line(0.75, 0, 0.2), 1e-5)
}

func TestFadesGoOnWithNoDevice(t *testing.T) {
	g := newSoundGame(t, nil)
	send(g, sound.SetVolume{Volume: 2, Fade: 0.5})
	g.must(g.Step(30))
	send(g, sound.Play{File: "dc", Loop: true, Fade: 1})
	g.must(g.Step(30))
	g.readFrames(rampFrames)
	g.wantFrames(rate/2+rampFrames+1, 1000, line(0, 0.5, 1), 1e-5)
}

func TestASoundThatReplacesAnotherCrossFades(t *testing.T) {
	g := newSoundGame(t, stereoFloat.file(100, constant(0.75)))
	startConstantLoop(g, "music", "")
	send(g, sound.Play{File: "a", Name: "music", Loop: true, Fade: 0.25})
	g.wantFiles("a")
	g.wantFrames(1, rate/2, line(0.25, 0.75, 0.25), 1e-5)
}

func TestAFadeOutOutlastsItsSceneAndAPlainStopCutsItShort(t *testing.T) {
	g := newSoundGame(t, nil)
	startConstantLoop(g, "music", "play")
	send(g, sound.Stop{Fade: 1})
	g.must(g.SwitchScene("play", "menu"))
	g.wantFrames(1, rate/2, line(0.25, 0, 1), 1e-5)
	send(g, sound.Stop{})
	g.wantRamp(0.125, 0)
}

func TestALoopThatIsPlayedAgainKeepsTheTickOnWhichItBegan(t *testing.T) {
	g := newSoundGame(t, nil)
	startConstantLoop(g, "music", "")
	snapshot, err := g.Snapshot()
	g.must(err, g.Step(1))
	startConstantLoop(g, "music", "")
	g.must(g.Restore(snapshot))
	g.wantPlaying("music")
}

func TestAGroupScalesAndStopsOnlyItsOwnSounds(t *testing.T) {
	g := newSoundGame(t, stereoFloat.file(100, constant(0.25)))
	snapshot, err := g.Snapshot()
	send(g, sound.SetVolume{Group: "music", Volume: 0.5})
	g.must(err, g.Restore(snapshot))
	send(g, sound.Play{File: "a", Name: "tune", Group: "music", Loop: true})
	send(g, sound.Play{File: "a", Name: "rain", Group: "weather", Loop: true})
	g.wantFrames(0, 1000, constant(0.375), 0)
	send(g, sound.SetVolume{Group: "weather", Volume: 0})
	g.wantRamp(0.375, 0.125)
	if got := [...]float32{g.mixer.Volume("music"), g.mixer.Volume("weather"), g.mixer.Volume("other"), g.mixer.Volume("")}; got != [...]float32{0.5, 0, 1, 1} {
		t.Errorf("the volumes are %v", got)
	}
	send(g, sound.Stop{Group: "music"})
	g.wantPlaying("rain")
}

func TestNoChangeClicks(t *testing.T) {
	g := newSoundGame(t, nil)
	g.spawn("play", sound.Listener{})
	mover := g.spawn("play", at(0, 0))
	send(g, sound.Play{File: "dc", Name: "it", Group: "g", Loop: true, Entity: mover, Scene: "play"})
	last := g.readFrames(1000)[999]
	for i, change := range []func(){
		func() { send(g, sound.SetPan{Pan: 1}) },
		func() { send(g, sound.SetPan{Pan: -1}) },
		func() { send(g, sound.SetPan{}) },
		func() { send(g, sound.SetVolume{Group: "g"}) },
		func() { send(g, sound.SetVolume{Group: "g", Volume: 1, Fade: 1e-6}) },
		func() { send(g, sound.SetPitch{Pitch: 0}) },
		func() { send(g, sound.SetPitch{Pitch: 3}) },
		func() { g.must(g.World().Insert(mover, at(9000, 0)), g.Step(1)) },
		func() { g.must(g.World().Insert(mover, at(-500, 0)), g.Step(1)) },
		func() { g.must(g.PushScene("menu")) },
		func() { g.must(g.PopScene()) },
		func() { g.must(g.RemoveEntity(mover), g.Step(1)) },
	} {
		change()
		for _, f := range g.readFrames(100 + 150*(i%4)) { // some changes come before the last has finished
			if jump := max(math.Abs(float64(f[0]-last[0])), math.Abs(float64(f[1]-last[1]))); jump > 2.01*0.25/rampFrames {
				t.Fatalf("change %d jumps from %v to %v", i, last, f)
			}
			last = f
		}
	}
}

func TestANumberOutOfRangeIsAnErrorThatNamesIt(t *testing.T) {
	nan, inf := float32(math.NaN()), float32(math.Inf(1))
	check := func(wantText string, publish func(*soundGame)) {
		g := newSoundGame(t, nil)
		if publish(g); !errors.Is(g.Err(), sound.ErrInvalid) || !strings.Contains(g.Err().Error(), wantText) || len(g.mixer.Playing()) > 0 {
			t.Errorf("got %v, want %q", g.Err(), wantText)
		}
	}
	for wantText, e := range map[string]sound.Play{
		"pitch is -1":     {Pitch: optional.Of(-1)},
		"pitch is 17":     {Pitch: optional.Of(17)},
		"pan is NaN":      {Pan: nan},
		"seconds is -1":   {Fade: -1},
		"seconds is +Inf": {Fade: inf},
		"copies is -1":    {MaxCopies: -1},
		"position is NaN": {At: optional.XY(0, nan)},
		"range is -5":     {Range: optional.Of(-5)},
		"falloff is NaN":  {Falloff: optional.Of(nan)},
	} {
		e.File = "dc"
		check(wantText, func(g *soundGame) { eventbus.Publish(g.EventBus(), e) })
	}
	check("seconds is NaN", func(g *soundGame) { eventbus.Publish(g.EventBus(), sound.Stop{Fade: nan}) })
	check("pitch is NaN", func(g *soundGame) { eventbus.Publish(g.EventBus(), sound.SetPitch{Pitch: nan}) })
	check("pan is 2", func(g *soundGame) { eventbus.Publish(g.EventBus(), sound.SetPan{Pan: 2}) })
	check("volume is -1", func(g *soundGame) { eventbus.Publish(g.EventBus(), sound.SetVolume{Group: "g", Volume: -1}) })
	check("only one", func(g *soundGame) { eventbus.Publish(g.EventBus(), sound.SetVolume{Name: "n", Group: "g"}) })
	check(`group "256"`, func(g *soundGame) {
		for i := range sound.MaxGroups + 1 {
			eventbus.Publish(g.EventBus(), sound.SetVolume{Group: fmt.Sprint(i)})
		}
	})
}
