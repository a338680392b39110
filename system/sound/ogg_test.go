package sound_test

import (
	"bytes"
	"slices"
	"testing"

	"github.com/diorama/diorama/system/sound"
)

// The flags of an Ogg page.
const continuedFlag, bosFlag, eosFlag = 1, 2, 4

// id3Tag is an ID3v2 tag whose body looks like the start of an Ogg page.
var id3Tag = []byte("ID3\x04\x00\x00\x00\x00\x00\x06OggS\x00\x02")

// rawPage returns a page with the given lacing values and body, and the right checksum.
func rawPage(flags byte, granule int64, serial, sequence int, lacing, body []byte) []byte {
	header := le.AppendUint64(append([]byte("OggS\x00"), flags), uint64(granule))
	header = le.AppendUint32(le.AppendUint32(header, uint32(serial)), uint32(sequence))
	return withChecksums(slices.Concat(header, []byte{0, 0, 0, 0, byte(len(lacing))}, lacing, body, []byte{0}))[:27+len(lacing)+len(body)]
}

func lacingOf(packet []byte) []byte {
	return append(bytes.Repeat([]byte{255}, len(packet)/255), byte(len(packet)%255))
}

// oggPage returns a page that holds whole packets.
func oggPage(flags byte, granule int64, serial, sequence int, packets ...[]byte) []byte {
	var lacing []byte
	for _, p := range packets {
		lacing = append(lacing, lacingOf(p)...)
	}
	return rawPage(flags, granule, serial, sequence, lacing, slices.Concat(packets...))
}

// oggStream is a Vorbis stream taken apart, for a test to change and write again.
type oggStream struct{ packets []oggPacket }

type oggPacket struct {
	data    []byte
	granule int64 // -1 unless it ended a page
}

// splitOgg returns the packets of a file that has one stream.
func splitOgg(file []byte) (s oggStream) {
	var data []byte
	for len(file) > 0 {
		granule, lacing := int64(le.Uint64(file[6:])), file[27:][:file[26]]
		file = file[27+len(lacing):]
		for _, size := range lacing {
			if data, file = append(data, file[:size]...), file[size:]; size < 255 {
				s.packets, data = append(s.packets, oggPacket{data, -1}), nil
			}
		}
		s.packets[len(s.packets)-1].granule = granule
	}
	return s
}

// pages lays the packets out on pages, with at most the given number of segments on each. A packet with a granule position ends its page.
func (s oggStream) pages(segments int) (pages [][]byte) {
	var lacing, body []byte
	flags := byte(bosFlag)
	for i, p := range s.packets {
		for j, size := range lacingOf(p.data) {
			lacing, body = append(lacing, size), append(body, p.data[255*j:][:size]...)
			granule, next := p.granule, byte(0)
			if size == 255 {
				granule, next = -1, continuedFlag
			} else if i == len(s.packets)-1 {
				flags |= eosFlag
			}
			if granule >= 0 || len(lacing) == segments || flags&eosFlag != 0 {
				pages = append(pages, rawPage(flags, granule, 1, len(pages), lacing, body))
				lacing, body, flags = nil, nil, next
			}
		}
	}
	return pages
}

func (s oggStream) file(segments int) []byte { return slices.Concat(s.pages(segments)...) }

// withGranulesShifted returns the stream with a number added to the granule position of every audio page.
func (s oggStream) withGranulesShifted(by int64) oggStream {
	s.packets = slices.Clone(s.packets)
	for i, p := range s.packets {
		if p.granule > 0 {
			s.packets[i].granule += by
		}
	}
	return s
}

// playToEnd returns the frames of a file as it plays once, without the silence after it.
func playToEnd(t *testing.T, file []byte) (frames [][2]float32) {
	t.Helper()
	g := newSoundGame(t, file)
	send(g, sound.Play{File: "a"})
	for len(g.mixer.Playing()) > 0 {
		if frames = append(frames, g.readFrames(4096)...); len(frames) > 30*rate {
			t.Fatal("it plays for more than 30 seconds")
		}
	}
	for len(frames) > 0 && frames[len(frames)-1] == [2]float32{} {
		frames = frames[:len(frames)-1]
	}
	return frames
}

func TestAnOggFileSoundsTheSameHoweverItIsWrapped(t *testing.T) {
	for _, name := range []string{"short.ogg", "long.ogg"} {
		file := readTestdata(t, name)
		s, want := splitOgg(file), playToEnd(t, file)
		pages := s.pages(255)
		withoutEOS := slices.Clone(file)
		withoutEOS[bytes.LastIndex(file, []byte("OggS"))+5] &^= eosFlag
		withoutEOS = withChecksums(withoutEOS)
		id3v1 := append([]byte("TAG"), make([]byte, 125)...)
		var withVideo, withEmptyPages []byte
		for i, page := range s.pages(3) {
			withEmptyPages = slices.Concat(withEmptyPages, page, oggPage(0, -1, 1, i))
		}
		for i, page := range pages[1:] {
			withVideo = slices.Concat(withVideo, page, oggPage(0, 1<<40, 2, i+1, []byte("frame")))
		}
		for wrapping, variant := range map[string][]byte{
			"an empty last page": slices.Concat(withoutEOS, oggPage(eosFlag, 0, 1, len(pages))),
			"empty pages within": withEmptyPages,
			"an empty packet":    oggStream{slices.Insert(slices.Clone(s.packets), 5, oggPacket{nil, -1})}.file(255),
			"no comment header":  oggStream{slices.Delete(slices.Clone(s.packets), 1, 2)}.file(255),
			"one segment a page": s.file(1),
			"a skeleton stream": slices.Concat(oggPage(bosFlag, 0, 2, 0, []byte("fishead\x00")), pages[0],
				oggPage(0, 0, 2, 1, []byte("fisbone\x00")), pages[1], oggPage(eosFlag, 0, 2, 2, nil), slices.Concat(pages[2:]...)),
			"a video stream":             slices.Concat(pages[0], oggPage(bosFlag, 0, 2, 0, []byte("\x80theora")), withVideo),
			"ID3 tags at both ends":      slices.Concat(id3Tag, file, id3v1),
			"no last page, and a tag":    slices.Concat(withoutEOS, id3v1),
			"no last page, and padding":  slices.Concat(withoutEOS, make([]byte, 70_000)),
			"bytes that look like pages": slices.Concat(file, []byte("OggS\x00\x00 and so on")),
		} {
			t.Run(name+" with "+wrapping, func(t *testing.T) {
				if got := playToEnd(t, variant); !slices.Equal(got, want) {
					t.Errorf("its %d frames differ from the %d of the plain file", len(got), len(want))
				}
			})
		}
	}
}

func TestGranulePositionsTrimAnOggStreamAndNeverAddSilence(t *testing.T) {
	s := splitOgg(readTestdata(t, "long.ogg"))
	whole := playToEnd(t, s.file(255))
	for by, want := range map[int64][][2]float32{10 * rate: whole, 1 << 60: whole, -100: whole[100:]} {
		if got := playToEnd(t, s.withGranulesShifted(by).file(255)); !slices.Equal(got, want) {
			t.Errorf("moved by %d, its %d frames differ from the %d wanted", by, len(got), len(want))
		}
	}
}

func TestAnOggStreamThatIsJoinedLatePlaysWhatThereIs(t *testing.T) {
	s := splitOgg(readTestdata(t, "long.ogg"))
	whole, pages := playToEnd(t, s.file(255)), s.pages(40)
	got := playToEnd(t, slices.Concat(slices.Delete(pages, 2, len(pages)/2)...))
	if len(got) < len(whole)/3 || len(got) > 2*len(whole)/3 || !slices.Equal(got, whole[len(whole)-len(got):]) {
		t.Errorf("its %d frames are not the second half of the %d", len(got), len(whole))
	}
}

func TestUnusualOggFilesLastAsLongAsTheirSound(t *testing.T) {
	for name, ticks := range map[string]int{"empty-codebook.ogg": 6, "empty-last-page.ogg": 60, "late-start.ogg": 240} {
		t.Run(name, func(t *testing.T) {
			g := newSoundGame(t, readTestdata(t, name))
			send(g, sound.Play{File: "a", Name: "it"})
			g.must(g.Step(ticks - 1))
			g.wantPlaying("it")
			g.must(g.Step(1))
			g.wantPlaying("")
			if len(playToEnd(t, readTestdata(t, name))) == 0 {
				t.Error("it is silent")
			}
		})
	}
}

func TestTheStreamsOfAnOggChainPlayInTurn(t *testing.T) {
	short, long := readTestdata(t, "short.ogg"), readTestdata(t, "long.ogg")
	once := playToEnd(t, long)
	if got := playToEnd(t, slices.Concat(long, id3Tag[:10], long)); !slices.Equal(got, slices.Concat(once, once)) {
		t.Errorf("its %d frames are not twice the %d of one stream", len(got), len(once))
	}

	// These differ in rate and in channels.
	g := newSoundGame(t, slices.Concat(short, readTestdata(t, "mono.ogg"), long))
	send(g, sound.Play{File: "a", Loop: true})
	for _, link := range []struct {
		frames int
		want   wave
	}{{rate / 4, tone}, {rate / 4, monoTone}, {11 * rate, tone}, {rate / 4, tone}} {
		g.readFrames(10)
		g.wantFrames(10, link.frames-20, link.want, 0.06)
		g.readFrames(10)
	}
	g.must(g.stream.Close(), g.Step(3))
	g.stream = nil // a device that joins part way through a link
	g.readFrames(rampFrames)
	g.wantFrames(3*rate/60+rampFrames, 1000, monoTone, 0.06)
}
