package sound_test

import (
	"bytes"
	"slices"
	"testing"

	"github.com/diorama/diorama/system/sound"
)

// The flags of an Ogg page.
const continuedPage, firstPage, lastPage = 1, 2, 4

var id3Tag = []byte("ID3\x04\x00\x00\x00\x00\x00\x06OggS\x00\x02")

func rawPage(flags byte, granule int64, serial, sequence int, lacing, body []byte) []byte {
	header := le.AppendUint64(append([]byte("OggS\x00"), flags), uint64(granule))
	header = le.AppendUint32(le.AppendUint32(header, uint32(serial)), uint32(sequence))
	return resealed(slices.Concat(header, []byte{0, 0, 0, 0, byte(len(lacing))}, lacing, body, []byte{0}))[:27+len(lacing)+len(body)]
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

// pages puts at most so many segments on a page. A packet with a granule position ends its page.
func (s oggStream) pages(segments int) (pages [][]byte) {
	var lacing, body []byte
	flags := byte(firstPage)
	for i, p := range s.packets {
		for j, size := range lacingOf(p.data) {
			lacing, body = append(lacing, size), append(body, p.data[255*j:][:size]...)
			granule, next := p.granule, byte(0)
			if size == 255 {
				granule, next = -1, continuedPage
			} else if i == len(s.packets)-1 {
				flags |= lastPage
			}
			if granule >= 0 || len(lacing) == segments || flags&lastPage != 0 {
				pages = append(pages, rawPage(flags, granule, 1, len(pages), lacing, body))
				lacing, body, flags = nil, nil, next
			}
		}
	}
	return pages
}

func (s oggStream) file(segments int) []byte { return slices.Concat(s.pages(segments)...) }

// moved returns the stream with the granule positions of its audio changed.
func (s oggStream) moved(by int64) oggStream {
	s.packets = slices.Clone(s.packets)
	for i, p := range s.packets {
		if p.granule > 0 {
			s.packets[i].granule += by
		}
	}
	return s
}

// heard returns the frames of a file as it plays once, without the silence after it.
func heard(t *testing.T, file []byte) (frames [][2]float32) {
	t.Helper()
	r := newRig(t, file)
	send(r, sound.Play{File: "a"})
	for len(r.mixer.Playing()) > 0 {
		if frames = append(frames, r.listen(4096)...); len(frames) > 30*rate {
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
		file := ogg(t, name)
		s, want := splitOgg(file), heard(t, file)
		pages := s.pages(255)
		unmarked := slices.Clone(file)
		unmarked[bytes.LastIndex(file, []byte("OggS"))+5] &^= lastPage
		unmarked = resealed(unmarked)
		id3v1 := append([]byte("TAG"), make([]byte, 125)...)
		var withVideo, withEmptyPages []byte
		for i, page := range s.pages(3) {
			withEmptyPages = slices.Concat(withEmptyPages, page, oggPage(0, -1, 1, i))
		}
		for i, page := range pages[1:] {
			withVideo = slices.Concat(withVideo, page, oggPage(0, 1<<40, 2, i+1, []byte("frame")))
		}
		for form, variant := range map[string][]byte{
			"an empty last page": slices.Concat(unmarked, oggPage(lastPage, 0, 1, len(pages))),
			"empty pages within": withEmptyPages,
			"an empty packet":    oggStream{slices.Insert(slices.Clone(s.packets), 5, oggPacket{nil, -1})}.file(255),
			"no comment header":  oggStream{slices.Delete(slices.Clone(s.packets), 1, 2)}.file(255),
			"one segment a page": s.file(1),
			"a skeleton stream": slices.Concat(oggPage(firstPage, 0, 2, 0, []byte("fishead\x00")), pages[0],
				oggPage(0, 0, 2, 1, []byte("fisbone\x00")), pages[1], oggPage(lastPage, 0, 2, 2, nil), slices.Concat(pages[2:]...)),
			"a video stream":             slices.Concat(pages[0], oggPage(firstPage, 0, 2, 0, []byte("\x80theora")), withVideo),
			"ID3 tags at both ends":      slices.Concat(id3Tag, file, id3v1),
			"no last page, and a tag":    slices.Concat(unmarked, id3v1),
			"no last page, and padding":  slices.Concat(unmarked, make([]byte, 70_000)),
			"bytes that look like pages": slices.Concat(file, []byte("OggS\x00\x00 and so on")),
		} {
			t.Run(name+" with "+form, func(t *testing.T) {
				if got := heard(t, variant); !slices.Equal(got, want) {
					t.Errorf("its %d frames differ from the %d of the plain file", len(got), len(want))
				}
			})
		}
	}
}

func TestGranulePositionsTrimAnOggStreamAndNeverAddSilence(t *testing.T) {
	s := splitOgg(ogg(t, "long.ogg"))
	whole := heard(t, s.file(255))
	for by, want := range map[int64][][2]float32{10 * rate: whole, 1 << 60: whole, -100: whole[100:]} {
		if got := heard(t, s.moved(by).file(255)); !slices.Equal(got, want) {
			t.Errorf("moved by %d, its %d frames differ from the %d wanted", by, len(got), len(want))
		}
	}
}

func TestAnOggStreamThatIsJoinedLatePlaysWhatThereIs(t *testing.T) {
	s := splitOgg(ogg(t, "long.ogg"))
	whole, pages := heard(t, s.file(255)), s.pages(40)
	got := heard(t, slices.Concat(slices.Delete(pages, 2, len(pages)/2)...))
	if len(got) < len(whole)/3 || len(got) > 2*len(whole)/3 || !slices.Equal(got, whole[len(whole)-len(got):]) {
		t.Errorf("its %d frames are not the second half of the %d", len(got), len(whole))
	}
}

func TestUnusualOggFilesLastAsLongAsTheirSound(t *testing.T) {
	for name, ticks := range map[string]int{"empty-codebook.ogg": 6, "empty-last-page.ogg": 60, "late-start.ogg": 240} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, ogg(t, name))
			send(r, sound.Play{File: "a", Name: "it"})
			r.must(r.Step(ticks - 1))
			r.playing("it")
			r.must(r.Step(1))
			r.playing("")
			if len(heard(t, ogg(t, name))) == 0 {
				t.Error("it is silent")
			}
		})
	}
}

func TestTheStreamsOfAnOggChainPlayInTurn(t *testing.T) {
	short, long := ogg(t, "short.ogg"), ogg(t, "long.ogg")
	once := heard(t, long)
	if got := heard(t, slices.Concat(long, id3Tag[:10], long)); !slices.Equal(got, slices.Concat(once, once)) {
		t.Errorf("its %d frames are not twice the %d of one stream", len(got), len(once))
	}

	// These differ in rate and in channels.
	r := newRig(t, slices.Concat(short, ogg(t, "mono.ogg"), long))
	send(r, sound.Play{File: "a", Loop: true})
	for _, link := range []struct {
		frames int
		want   wave
	}{{rate / 4, tone}, {rate / 4, mono}, {11 * rate, tone}, {rate / 4, tone}} {
		r.listen(10)
		r.hear(10, link.frames-20, link.want, 0.06)
		r.listen(10)
	}
	r.must(r.stream.Close(), r.Step(3))
	r.stream = nil // a device that joins part way through a link
	r.listen(fade)
	r.hear(3*rate/60+fade, 1000, mono, 0.06)
}
