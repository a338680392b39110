package synth

import (
	"encoding/binary"
	"errors"
	"math"
	"math/cmplx"
	"testing"
	"testing/fstest"

	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/sound"
)

func TestSoundsAreCleanAndSmall(t *testing.T) {
	t.Run("Sunstone", func(t *testing.T) { checkSounds(t, Sounds(), 900_000) })
	t.Run("Swarm", func(t *testing.T) { checkSounds(t, SwarmSounds(), 360_000) })
}

func checkSounds(t *testing.T, sounds map[string]Sound, maxBytes int) {
	t.Helper()
	size := 0
	for name, s := range sounds {
		size += len(s.WAV())
		var sum, peak int64
		for _, v := range s.Samples {
			sum, peak = sum+v, max(peak, v, -v)
		}
		if offset := sum / int64(len(s.Samples)); max(offset, -offset) > fullScale/200 {
			t.Errorf("%s is off centre by %d", name, offset)
		}
		if peak < fullScale/4 || peak > fullScale*95/100 {
			t.Errorf("%s peaks at %d", name, peak)
		}
		if first, last := s.Samples[0], s.Samples[len(s.Samples)-1]; !s.Loop && (first != 0 || last != 0) {
			t.Errorf("%s starts at %d and ends at %d, so it clicks", name, first, last)
		}
	}
	if size > maxBytes {
		t.Errorf("the sounds take %d bytes, which every user of the module downloads", size)
	}
}

func TestALoopIsTheMiddleOfItsTunePlayedOverAndOver(t *testing.T) {
	const step, steps = 100, 4
	p := track{oud, 100, 3, "D4 . A4 -"}
	looped := Sound{Samples: make([]int64, samples(step*steps)), Loop: true}
	looped.addTrack(p, step, steps)
	var long Sound
	long.addTrack(p, step, 3*steps)
	for i, got := range looped.Samples {
		if want := long.Samples[len(looped.Samples)+i]; got != want {
			t.Fatalf("sample %d is %d, want %d", i, got, want)
		}
	}
}

func TestNotesReachTheMixerInTune(t *testing.T) {
	for name, semitonesFromA4 := range map[string]float64{
		"D2": -31, "G2": -26, "C3": -21, "Bb3": -11, "Eb4": -6, "A4": 0, "F#5": 9,
	} {
		for _, loop := range []bool{false, true} {
			heard := mixerOutput(t, Sound{Samples: oud.play(note(name), note(name), 500), Loop: loop}.normalized(90))
			want := 440 * math.Exp2(semitonesFromA4/12)
			const tenCents = 1.0058
			if at := amplitudeAt(heard, want); at < 0.05 || at < amplitudeAt(heard, want*tenCents) || at < amplitudeAt(heard, want/tenCents) {
				t.Errorf("%s (loop: %t) is not strongest at %.1f Hz", name, loop, want)
			}
		}
	}
}

// mixerOutput returns the first half second that a game's mixer makes of a sound's file.
func mixerOutput(t *testing.T, s Sound) [][2]float32 {
	t.Helper()
	g := game.New()
	render.DisplayOf(g.World()).Assets = fstest.MapFS{"a.wav": {Data: s.WAV()}}
	if err := sound.Install(g.Stage); err != nil {
		t.Fatal(err)
	}
	stream := sound.MixerOf(g.World()).Open()
	defer stream.Close()
	eventbus.Publish(g.EventBus(), sound.Play{File: "a.wav"})
	frames := make([][2]float32, sound.SampleRate/2)
	if err := errors.Join(g.Step(1), binary.Read(stream, binary.LittleEndian, frames)); err != nil {
		t.Fatal(err)
	}
	return frames
}

// amplitudeAt returns the mean amplitude of one frequency.
func amplitudeAt(frames [][2]float32, frequency float64) float64 {
	var sum complex128
	for i, frame := range frames {
		sum += cmplx.Rect(float64(frame[0]), 2*math.Pi*frequency*float64(i)/sound.SampleRate)
	}
	return 2 * cmplx.Abs(sum) / float64(len(frames))
}
