package sound_test

import (
	"bytes"
	"fmt"
	"testing"
	"testing/fstest"

	"github.com/jfreymuth/oggvorbis"

	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/sound"
)

// BenchmarkMix makes a second of sound, so each millisecond is a thousandth of a core.
func BenchmarkMix(b *testing.B) {
	long := readTestdata(b, "long.ogg")
	b.Run("baseline decoding ogg alone", func(b *testing.B) {
		for b.Loop() {
			g, err := oggvorbis.NewReader(bytes.NewReader(long))
			samples := make([]float32, 512)
			for left := 2 * rate; left > 0 && err == nil; {
				var n int
				n, err = g.Read(samples)
				left -= n
			}
			if err != nil {
				b.Fatal(err)
			}
		}
	})
	for _, c := range []struct {
		name string
		file []byte
	}{
		{"wav 48k", wavFormat{bits: 16, channels: 2, rate: rate}.file(rate, tone)},
		{"wav 44.1k", wavFormat{bits: 16, channels: 2, rate: 44_100}.file(rate, tone)},
		{"wav 192k", wavFormat{bits: 24, channels: 2, rate: 192_000}.file(rate, tone)},
		{"wav of one frame", stereoFloat.file(1, tone)},
		{"short ogg", readTestdata(b, "short.ogg")},
		{"streamed ogg", long},
		{"streamed mp3", readTestdata(b, "long.mp3")},
	} {
		for _, voices := range []int{1, sound.MaxVoices} {
			b.Run(fmt.Sprintf("%s/voices=%d", c.name, voices), func(b *testing.B) {
				g := newSoundGame(b, c.file)
				for range voices {
					send(g, sound.Play{File: "a", Loop: true})
				}
				mixSeconds(b, g)
			})
		}
	}
}

// mixSeconds reads a second of the mix on each iteration.
func mixSeconds(b *testing.B, g *soundGame) {
	stream, second := g.mixer.Open(), make([]byte, 8*rate)
	for b.Loop() {
		if _, err := stream.Read(second); err != nil {
			b.Fatal(err)
		}
	}
}

// BenchmarkPitchedAndPanned makes a second of 64 voices, each with a file, a pitch and a pan of its own. They are loud enough to be limited.
func BenchmarkPitchedAndPanned(b *testing.B) {
	for _, c := range []struct {
		name string
		file []byte
		fade float32
	}{
		{"wav", wavFormat{bits: 16, channels: 2, rate: 44_100}.file(44_100, tone), 0},
		{"wav fading", wavFormat{bits: 16, channels: 2, rate: 44_100}.file(44_100, tone), sound.MaxFade},
		{"short mp3", readTestdata(b, "vbr.mp3"), 0},
	} {
		b.Run(c.name, func(b *testing.B) {
			g := newSoundGame(b, nil)
			for i := range sound.MaxVoices {
				file, spread := fmt.Sprint(i), float32(i)/sound.MaxVoices
				g.files[file] = &fstest.MapFile{Data: c.file}
				send(g, sound.Play{File: file, Loop: true, Pitch: optional.Of(0.51 + spread), Pan: 2*spread - 1, Fade: c.fade})
			}
			mixSeconds(b, g)
		})
	}
}

// BenchmarkTick runs a tick while a device is open, with music playing and a number of sources spread along a level.
func BenchmarkTick(b *testing.B) {
	for _, sources := range []int{0, 64, 1000} {
		b.Run(fmt.Sprint("sources=", sources), func(b *testing.B) {
			g := newSoundGame(b, nil)
			startConstantLoop(g, "music", "")
			for i := range sources {
				if i == 0 {
					g.spawn("play", at(0, 0), sound.Listener{})
				}
				g.spawn("play", at(float32(10*i), 0), sound.Source{File: "dc", Range: optional.Of(700)})
			}
			for b.Loop() {
				if err := g.Step(1); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
