package sound_test

import (
	"encoding/binary"
	"errors"
	"runtime"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/diorama/diorama/internal/testing/proptest"
	"github.com/diorama/diorama/system/sound"
)

// withChecksums returns a copy of an Ogg file in which each page has the right checksum.
func withChecksums(file []byte) []byte {
	file = slices.Clone(file)
	for page := file; len(page) > 27 && len(page) > 27+int(page[26]); {
		size := 27 + int(page[26])
		for _, segment := range page[27:size] {
			size += int(segment)
		}
		size = min(size, len(page))
		clear(page[22:26])
		var sum uint32
		for _, b := range page[:size] {
			sum ^= uint32(b) << 24
			for range 8 {
				sum = sum<<1 ^ sum>>31*0x04c11db7
			}
		}
		binary.LittleEndian.PutUint32(page[22:], sum)
		page = page[size:]
	}
	return file
}

// measureLoad repairs an Ogg file's checksums and loads it. It returns the bytes that loading allocated, and its error.
func measureLoad(t *testing.T, file []byte) (uint64, error) {
	g := newSoundGame(t, withChecksums(file))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	err := g.mixer.Load("a")
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc, err
}

func TestAnOggHeaderThatAsksTooMuchIsRefusedBeforeAnyAllocation(t *testing.T) {
	good := string(readTestdata(t, "mono.ogg"))
	identification, book := strings.Index(good, "\x01vorbis")+7, strings.Index(good, "BCV")+3
	for name, c := range map[string]struct {
		at             int
		with, wantText string
	}{
		"blocks of one sample":   {identification + 21, "\x00", "its blocks"},
		"no dimensions":          {book, "\x00\x00", "0 dimensions"},
		"vast vectors":           {book, "\xff\xff", "65535 dimensions"},
		"16 million entries":     {book, "\x01\x00\xff\xff\xff", "too large"},
		"16 million values":      {book, "\x00\x01\x00\x00\x01\x1f\x00\xc0\x00", "too large"},
		"more words than listed": {book, "\x01\x00\x02\x00\x00\xc1", "3 words for 2"},
		"no setup header":        {book - 11, "\x03", "lacks a Vorbis header"},
		"a first page continued": {5, "\x03", "lacks a Vorbis header"},
	} {
		t.Run(name, func(t *testing.T) {
			file := []byte(good)
			copy(file[c.at:], c.with)
			if used, err := measureLoad(t, file); !errors.Is(err, sound.ErrFormat) || !strings.Contains(err.Error(), c.wantText) || used > 1<<20 {
				t.Errorf("it allocated %d bytes and gave %v, want %q", used, err, c.wantText)
			}
		})
	}
}

func TestACommentHeaderThatAsksTooMuchIsNotRead(t *testing.T) {
	good := string(readTestdata(t, "mono.ogg"))
	vendor := strings.Index(good, "\x03vorbis") + 7
	for name, at := range map[string]int{"an endless vendor": vendor, "four billion comments": vendor + 4 + int(good[vendor])} {
		file := []byte(good)
		copy(file[at:], "\xff\xff\xff\xff")
		if used, err := measureLoad(t, file); err != nil || used > 1<<20 {
			t.Errorf("%s: it allocated %d bytes and gave %v", name, used, err)
		}
	}
}

func TestDamageUnderGoodChecksumsTakesBoundedMemory(t *testing.T) {
	good := readTestdata(t, "mono.ogg")
	proptest.Check(t, func(rt *rapid.T) {
		file := slices.Clone(good)
		for range 3 {
			file[rapid.IntRange(4, len(file)-1).Draw(rt, "at")] = rapid.Byte().Draw(rt, "byte")
		}
		if used, err := measureLoad(t, file); err != nil && !errors.Is(err, sound.ErrFormat) || used > 64<<20 {
			rt.Fatalf("it allocated %d bytes and gave %v", used, err)
		}
	})
}

func TestAnOggFileWithNoPageMarkedAsTheLastPlaysAndLoops(t *testing.T) {
	for name, frames := range map[string]int{"short.ogg": rate / 4, "long.ogg": 11 * rate} {
		file := slices.Clone(readTestdata(t, name))
		file[strings.LastIndex(string(file), "OggS")+5] = 0
		g := newSoundGame(t, withChecksums(file))
		send(g, sound.Play{File: "a", Loop: true})
		g.readFrames(10)
		g.wantFrames(10, frames+2000, tone, 0.06)
	}
}
