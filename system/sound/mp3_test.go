package sound_test

import (
	"bytes"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/diorama/diorama/system/sound"
)

// mp3Frames returns the frames of an MPEG 1 file at 48 kHz that has no ID3 tags. The first holds LAME's tag.
func mp3Frames(file []byte) (frames [][]byte) {
	for len(file) > 0 {
		size := 3*[]int{0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320}[file[2]>>4] + int(file[2]>>1&1)
		frames, file = append(frames, file[:size]), file[size:]
	}
	return frames
}

func TestMP3PlaysItsToneAndLoopsExactly(t *testing.T) {
	for name, c := range map[string]struct {
		frames int
		want   wave
	}{
		"vbr.mp3": {rate / 5, tone}, "mpeg2.mp3": {rate / 5, monoTone}, "mpeg25.mp3": {rate / 5, monoTone}, "long.mp3": {11 * rate, tone},
	} {
		t.Run(name, func(t *testing.T) {
			g := newSoundGame(t, readTestdata(t, name))
			send(g, sound.Play{File: "a", Loop: true})
			g.readFrames(10)
			start := g.readFrames(2000)
			g.wantFrames(2010, c.frames-2000, c.want, 0.06) // through the seam, where encoder delay or padding would be a gap
			if !slices.Equal(g.readFrames(2000), start) {
				t.Error("the second time through the loop differs from the first")
			}
		})
	}
}

func TestAnMP3WithTransientsSoundsAsLAMEDecodesIt(t *testing.T) {
	got, want := playToEnd(t, readTestdata(t, "bursts.mp3")), playToEnd(t, readTestdata(t, "bursts.wav"))
	near := func(a, b [2]float32) bool {
		return max(math.Abs(float64(a[0]-b[0])), math.Abs(float64(a[1]-b[1]))) < 2e-4
	}
	if !slices.EqualFunc(got, want, near) {
		t.Errorf("its %d frames differ from LAME's %d", len(got), len(want))
	}
}

func TestASeekInAnMP3GivesTheSameSamplesAsPlayingThrough(t *testing.T) {
	file := readTestdata(t, "long.mp3")
	whole := playToEnd(t, file)
	for _, ticks := range []int{1, 3, 100, 433, 650} {
		g := newSoundGame(t, file)
		send(g, sound.Play{File: "a"})
		g.must(g.Step(ticks))
		g.readFrames(rampFrames)
		if !slices.Equal(g.readFrames(3000), whole[ticks*rate/60+rampFrames:][:3000]) {
			t.Errorf("it differs after %d ticks", ticks)
		}
	}
}

func TestAnMP3SoundsTheSameHoweverItIsTagged(t *testing.T) {
	file := readTestdata(t, "mpeg2.mp3")
	want := playToEnd(t, file)
	coverArt := slices.Concat([]byte("ID3\x03\x00\x00\x00\x04\x00\x00"), bytes.Repeat(file, 1<<16/len(file)+1)[:1<<16])
	for tagging, variant := range map[string][]byte{
		"a large tag that looks like audio": slices.Concat(coverArt, file),
		"two tags, and padding":             slices.Concat(id3Tag, id3Tag, make([]byte, 999), file),
		"a tag whose size is too small":     slices.Concat(id3Tag, []byte("the rest of the tag"), file),
		"ID3v1":                             slices.Concat(file, []byte("TAG"), make([]byte, 125)),
		"ID3v2 at the end":                  slices.Concat(file, coverArt),
		"APE":                               slices.Concat(file, []byte("APETAGEX\xd0\x07\x00\x00\xff\xfb\x90\x00 and so on")),
	} {
		if got := playToEnd(t, variant); !slices.Equal(got, want) {
			t.Errorf("with %s, its %d frames differ from the %d of the plain file", tagging, len(got), len(want))
		}
	}
}

func TestMP3FilesThatWereCutOrJoinedPlayWhatThereIs(t *testing.T) {
	frames := mp3Frames(readTestdata(t, "long.mp3"))
	whole := playToEnd(t, slices.Concat(frames[1:60]...)) // with no tag, so nothing is trimmed
	cut := playToEnd(t, slices.Concat(frames[30:60]...)[7:])
	if tail := 20 * 1152; len(whole) != 59*1152 || len(cut) != 29*1152 || !slices.Equal(cut[len(cut)-tail:], whole[len(whole)-tail:]) {
		t.Errorf("the %d frames of the cut file do not end as the %d of the whole one", len(cut), len(whole))
	}

	file := readTestdata(t, "vbr.mp3")
	once, twice := playToEnd(t, file), playToEnd(t, slices.Concat(file, file))
	if same := len(once) - 10; len(twice) < 2*len(once) || !slices.Equal(twice[:same], once[:same]) {
		t.Errorf("two files joined have %d frames, and one has %d", len(twice), len(once))
	}
}

func TestABadMP3IsAnErrorThatSaysWhy(t *testing.T) {
	file := readTestdata(t, "long.mp3")
	frames := mp3Frames(file)
	// withFrame returns the start of the file, with no tag, and with bytes of one frame overwritten.
	withFrame := func(at int, patch string) []byte {
		changed := slices.Clone(frames[10])
		copy(changed[at:], patch)
		return slices.Concat(slices.Concat(frames[1:10]...), changed, slices.Concat(frames[11:20]...))
	}
	emptyFrame := func(header string, size int) []byte { return append([]byte(header), make([]byte, size-4)...) }
	for wantText, file := range map[string][]byte{
		"cut short in the MP3 frame": file[:len(file)-1],
		"it has 99 of its":           slices.Concat(frames[:100]...),
		"cut short in its ID3 tag":   readTestdata(t, "vbr.mp3")[:20],
		"no samples":                 emptyFrame("\xff\xfb\x14\xc0"+strings.Repeat("\x00", 17)+"Info", 96+21)[:96],
		"no MP3 frame starts":        withFrame(0, "\x00"),
		"runs past its end":          withFrame(4, "\x00\x00\x0f\xff"),
		"data is malformed: mp3":     withFrame(8, "\xff\x80"),
		"changes from 48000":         slices.Concat(file, readTestdata(t, "vbr.mp3")),
		"free-format":                emptyFrame("\xff\xfb\x00\x00", 500),
		"intensity stereo":           emptyFrame("\xff\xfb\x14\x50", 96),
		"8,000 Hz":                   emptyFrame("\xff\xe3\x18\xc0", 72),
		"160 kbit/s":                 emptyFrame("\xff\xe3\xe4\xc0", 960),
	} {
		err := newSoundGame(t, file).mixer.Load("a")
		if !errors.Is(err, sound.ErrFormat) || !strings.Contains(err.Error(), `"a"`) || !strings.Contains(err.Error(), wantText) {
			t.Errorf("got %v, want %q", err, wantText)
		}
	}
}

func TestAnMP3ThatIsCutAnywhereIsRefused(t *testing.T) {
	file := readTestdata(t, "mpeg25.mp3")
	g := newSoundGame(t, nil)
	for size := range len(file) {
		g.files["a"].Data = file[:size]
		if err := g.mixer.Load("a"); !errors.Is(err, sound.ErrFormat) {
			t.Fatalf("cut to %d of %d bytes, it gave %v", size, len(file), err)
		}
	}
}

// damagedLongMP3 returns a file whose structure is sound, and whose eleventh frame the decoder refuses.
func damagedLongMP3(t *testing.T) []byte {
	file := readTestdata(t, "long.mp3")
	copy(mp3Frames(file)[10][8:], "\xff\x80") // more frequency lines than a granule has
	return file
}

func TestDamageThatIsFoundAsAFilePlaysFailsTheNextTick(t *testing.T) {
	g := newSoundGame(t, damagedLongMP3(t))
	send(g, sound.Play{File: "a"})
	g.readFrames(rate / 2)
	if err := g.Step(1); !errors.Is(err, sound.ErrFormat) || !strings.Contains(err.Error(), `"a"`) {
		t.Errorf("got %v", err)
	}
}
