package sound_test

import (
	"bytes"
	"fmt"
	"testing"

	"github.com/jfreymuth/oggvorbis"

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
	} {
		for _, voices := range []int{1, sound.MaxVoices} {
			b.Run(fmt.Sprintf("%s/voices=%d", c.name, voices), func(b *testing.B) {
				g := newSoundGame(b, c.file)
				for range voices {
					send(g, sound.Play{File: "a", Loop: true})
				}
				stream, second := g.mixer.Open(), make([]byte, 8*rate)
				for b.Loop() {
					if _, err := stream.Read(second); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
