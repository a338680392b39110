package sound_test

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/sound"
)

func TestEveryFormOfWAVPlaysItsSamples(t *testing.T) {
	for _, f := range []wavFormat{{bits: 8}, {bits: 16}, {bits: 24}, {bits: 32}, {bits: 32, float: true}, {bits: 64, float: true}} {
		for variant := range 4 {
			f.rate, f.channels, f.extensible = rate, 1+variant%2, variant > 1
			t.Run(fmt.Sprintf("%+v", f), func(t *testing.T) {
				g := newSoundGame(t, f.file(999, tone))
				send(g, sound.Play{File: "a"})
				g.wantFrames(0, 999, []wave{monoTone, tone}[f.channels-1], max(math.Ldexp(1, -f.bits), 3e-8))
				g.wantPlaying("")
				g.wantFrames(0, 100, constant(0), 0)
			})
		}
	}
}

func TestAnyRateKeepsItsPitchAndLoopsWithoutASeam(t *testing.T) {
	for _, hz := range []int{8000, 11_000, 22_100, 44_100, rate, 96_000, 192_000, sound.MaxFileRate} {
		t.Run(fmt.Sprint(hz), func(t *testing.T) {
			g := newSoundGame(t, wavFormat{bits: 24, channels: 2, rate: hz}.file(hz/100, tone)) // whole periods of both channels
			send(g, sound.Play{File: "a", Loop: true})
			g.readFrames(10) // interpolation starts from silence
			g.wantFrames(10, rate/4, tone, 2e-4)
		})
	}
}

func TestAWAVFromAPipeOrWithFloatsOutOfRangePlays(t *testing.T) {
	file := stereoFloat.file(3, func(s float64, _ int) float64 { return []float64{math.NaN(), math.Inf(1), -7}[int(s*rate+0.5)] })
	copy(file[bytes.Index(file, []byte("data"))+4:], "\xff\xff\xff\xff")
	g := newSoundGame(t, file)
	send(g, sound.Play{File: "a", Volume: optional.Of(0.5)})
	if got := g.readFrames(4); !slices.Equal(got, [][2]float32{{}, {0.5, 0.5}, {-0.5, -0.5}, {}}) {
		t.Errorf("got %v", got)
	}
}

func TestOggPlaysItsToneAndLoopsExactly(t *testing.T) {
	for name, c := range map[string]struct {
		frames int
		want   wave
	}{"short.ogg": {rate / 4, tone}, "mono.ogg": {rate / 4, monoTone}, "long.ogg": {11 * rate, tone}} {
		t.Run(name, func(t *testing.T) {
			g := newSoundGame(t, readTestdata(t, name))
			send(g, sound.Play{File: "a", Loop: true})
			g.readFrames(10)
			start := g.readFrames(2000)
			g.wantFrames(2010, c.frames-2000, c.want, 0.06)
			if !slices.Equal(g.readFrames(2000), start) {
				t.Error("the second time through the loop differs from the first")
			}
		})
	}
}

func TestALongOggIsNotDecodedWhole(t *testing.T) {
	g := newSoundGame(t, readTestdata(t, "long.ogg"))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	send(g, sound.Play{File: "a"})
	g.readFrames(1000)
	runtime.ReadMemStats(&after)
	if used, whole := after.TotalAlloc-before.TotalAlloc, uint64(11*rate*8); used > whole/2 {
		t.Errorf("it allocated %d bytes, and its samples take %d", used, whole)
	}
}

func TestADeviceThatOpensLateJoinsASoundAtItsPosition(t *testing.T) {
	for name, file := range map[string][]byte{"wav": stereoFloat.file(3*rate, tone), "short ogg": readTestdata(t, "short.ogg"), "long ogg": readTestdata(t, "long.ogg")} {
		for _, ticks := range []int{1, 125, 659} {
			t.Run(fmt.Sprint(name, ticks), func(t *testing.T) {
				g := newSoundGame(t, file)
				send(g, sound.Play{File: "a", Loop: true})
				g.must(g.Step(ticks))
				if first := g.readFrames(rampFrames)[0]; math.Abs(float64(first[0])) > 0.01 {
					t.Errorf("it begins with a click of %v", first)
				}
				g.wantFrames(ticks*rate/60+rampFrames, 2000, tone, 0.06)
			})
		}
	}
}

func TestABadFileIsAnErrorThatNamesIt(t *testing.T) {
	good, long := stereoFloat.file(100, tone), readTestdata(t, "long.ogg")
	patched := func(file []byte, at int, b byte) []byte { return slices.Concat(file[:at], []byte{b}, file[at+1:]) }
	// In these WAV files, byte 32 is the format tag and byte 44 the block align. In the Ogg file, the second page starts at byte 58.
	for wantText, file := range map[string][]byte{
		"Vorbis or MP3":    []byte("ID3 and so on"),
		"cut short: the":   good[:len(good)-1],
		"lacks":            good[:24],
		"no samples":       stereoFloat.file(0, tone),
		"6 channels":       wavFormat{bits: 16, channels: 6, rate: rate}.file(9, tone),
		"rate is 800000":   wavFormat{bits: 16, channels: 1, rate: 800_000}.file(9, tone),
		"encoding 0x0063":  patched(good, 32, 99),
		"do not fit":       patched(good, 44, 0),
		"cut short in the": long[:len(long)-1],
		"wrong checksum":   patched(long, len(long)*3/4, ^long[len(long)*3/4]),
		"no page starts":   patched(long, bytes.LastIndex(long, []byte("OggS")), 0),
		"at byte 58":       patched(long, 58, 0),
		"limit is 256":     bytes.Repeat(readTestdata(t, "mono.ogg"), 257),
	} {
		g := newSoundGame(t, file)
		if err := g.mixer.Load("a"); !errors.Is(err, sound.ErrFormat) || !strings.Contains(err.Error(), `"a"`) || !strings.Contains(err.Error(), wantText) {
			t.Errorf("got %v, want %q", err, wantText)
		}
	}
}

func TestARefusalNamesTheFormat(t *testing.T) {
	wav := func(f wavFormat, encoding byte) []byte {
		file := f.file(9, tone)
		if f.extensible {
			file[56] = encoding
		} else {
			file[32] = encoding
		}
		return file
	}
	oggOf := func(firstPacket string) []byte { return oggPage(bosFlag, 0, 7, 0, []byte(firstPacket)) }
	narrow, extensible := wavFormat{bits: 8, channels: 1, rate: rate}, wavFormat{bits: 8, channels: 1, rate: rate, extensible: true}
	for wantText, file := range map[string][]byte{
		"IMA ADPCM":       wav(narrow, 0x11),
		"Microsoft ADPCM": wav(narrow, 2),
		"mu-law":          wav(narrow, 7),
		"A-law":           wav(extensible, 6),
		"file of MP3":     wav(narrow, 0x55),
		"8-bit floats":    wav(narrow, 3),
		"64-bit PCM":      wav(wavFormat{bits: 64, channels: 1, rate: rate}, 1),
		"Ogg FLAC":        readTestdata(t, "flac.ogg"),
		"Ogg Opus":        oggOf("OpusHead\x01"),
		"Ogg Speex":       slices.Concat(oggOf("fishead\x00"), oggOf("Speex   1.2")),
		"Opus; want":      slices.Concat(readTestdata(t, "mono.ogg"), oggOf("OpusHead\x01")),
		"want Vorbis in":  oggOf("unheard of"),
		"is MP2":          []byte("\xff\xfd\x90\x00"),
		"MP2; want":       slices.Concat(id3Tag, []byte("\xff\xf5\x90\x00")),
		"is FLAC":         slices.Concat(id3Tag, []byte("fLaC")),
		"is AAC":          []byte("\xff\xf1\x50\x80"),
		"M4A":             []byte("\x00\x00\x00\x20ftypM4A "),
		"AIFF":            []byte("FORM\x00\x00\x00\x20AIFC"),
		"Git LFS":         []byte("version https://git-lfs.github.com/spec/v1\n"),
		"empty":           nil,
		"<!DOCTYPE":       []byte("<!DOCTYPE html>"),
	} {
		if err := newSoundGame(t, file).mixer.Load("a"); !errors.Is(err, sound.ErrFormat) || !strings.Contains(err.Error(), wantText) {
			t.Errorf("got %v, want %q", err, wantText)
		}
	}
}

func TestAMissingFileFailsTheGameWithOrWithoutADevice(t *testing.T) {
	for _, device := range []bool{false, true} {
		g := newSoundGame(t, nil)
		if device {
			g.readFrames(1)
		}
		g.must(eventbus.Post(g.EventBus(), sound.Play{File: "sfx/gone.wav"}))
		if err := g.Step(1); !errors.Is(err, fs.ErrNotExist) || !strings.Contains(err.Error(), "sfx/gone.wav") {
			t.Errorf("got %v", err)
		}
	}
}

func TestAFileIsLoadedOnce(t *testing.T) {
	g := newSoundGame(t, stereoFloat.file(100, tone))
	g.must(g.mixer.Load("a"))
	clear(g.files)
	send(g, sound.Play{File: "a"})
	g.wantFrames(0, 100, tone, 1e-7)
}

func FuzzFile(f *testing.F) {
	f.Add(wavFormat{bits: 24, channels: 2, rate: 44_100, extensible: true}.file(20, tone))
	f.Add(wavFormat{bits: 8, channels: 1, rate: 1}.file(1, tone))
	f.Add(readTestdata(f, "mono.ogg"))
	f.Add(readTestdata(f, "mpeg25.mp3"))
	f.Add(readTestdata(f, "bursts.mp3"))
	f.Fuzz(func(t *testing.T, file []byte) {
		g := newSoundGame(t, file)
		if err := g.mixer.Load("a"); err != nil {
			if !errors.Is(err, sound.ErrFormat) {
				t.Fatal(err)
			}
			return
		}
		send(g, sound.Play{File: "a", Loop: true})
		g.wantFrames(0, 1000, constant(0), 1)
	})
}
