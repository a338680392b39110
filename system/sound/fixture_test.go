package sound_test

import (
	"encoding/binary"
	"errors"
	"io"
	"math"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/sound"
)

const (
	rate = sound.SampleRate
	fade = rate / 200
)

var le = binary.LittleEndian

// wave gives a channel's sample at a time in seconds.
type wave func(seconds float64, channel int) float64

// tone is 200 Hz on the left and 300 Hz on the right, as in the Ogg files.
func tone(seconds float64, channel int) float64 {
	return 0.5 * math.Sin(2*math.Pi*float64(200+100*channel)*seconds)
}

func mono(seconds float64, _ int) float64 { return tone(seconds, 0) }

func level(v float64) wave { return func(float64, int) float64 { return v } }

// form is a way to save a WAV file.
type form struct {
	bits, channels, rate int
	float, extensible    bool
}

var plain = form{bits: 32, channels: 2, rate: rate, float: true}

func chunk(id string, body []byte) []byte {
	return slices.Concat([]byte(id), le.AppendUint32(nil, uint32(len(body))), body, make([]byte, len(body)%2))
}

// file returns a WAV file, with a chunk of odd length before its own.
func (f form) file(frames int, w wave) []byte {
	var data []byte
	for i := range frames * f.channels {
		v := w(float64(i/f.channels)/float64(f.rate), i%f.channels)
		raw := uint64(int64(math.Round(math.Ldexp(v, f.bits-1))))
		switch {
		case f.float && f.bits == 32:
			raw = uint64(math.Float32bits(float32(v)))
		case f.float:
			raw = math.Float64bits(v)
		case f.bits == 8:
			raw += 128
		}
		data = le.AppendUint64(data, raw)[:len(data)+f.bits/8]
	}
	encoding, stride := 1, f.channels*f.bits/8
	if f.float {
		encoding = 3
	}
	words := []int{encoding, f.channels, f.rate, f.rate >> 16, f.rate * stride, f.rate * stride >> 16, stride, f.bits}
	if f.extensible {
		words[0] = 0xFFFE
		words = append(words, 22, f.bits, 3, 0, encoding, 0, 0, 0x10, 0x80, 0xAA00, 0x3800, 0x719B)
	}
	var format []byte
	for _, word := range words {
		format = le.AppendUint16(format, uint16(word))
	}
	return chunk("RIFF", slices.Concat([]byte("WAVE"), chunk("JUNK", []byte("odd")), chunk("fmt ", format), chunk("data", data)))
}

func ogg(t testing.TB, name string) []byte {
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// rig is a game with a running scene "play" and an inactive one "menu".
type rig struct {
	testing.TB
	*game.Game
	mixer  *sound.Mixer
	files  fstest.MapFS
	stream io.ReadCloser
}

// newRig's assets are the file "a", and "dc": a second at a quarter of full scale.
func newRig(t testing.TB, a []byte) *rig {
	g := game.New(game.Seed(1))
	slow := form{bits: 16, channels: 1, rate: 100}
	r := &rig{TB: t, Game: g, mixer: sound.MixerOf(g.World()), files: fstest.MapFS{"a": {Data: a}, "dc": {Data: slow.file(100, level(0.25))}}}
	render.DisplayOf(g.World()).Assets = r.files
	r.must(g.AddScene(scene.New("play")), g.AddScene(scene.New("menu")),
		g.AddSystem("play", sound.System()), g.AddSystem("menu", sound.System()), g.ActivateScene("play"))
	return r
}

func (r *rig) must(errs ...error) {
	r.Helper()
	if err := errors.Join(errs...); err != nil {
		r.Fatal(err)
	}
}

func send[E any](r *rig, e E) {
	r.Helper()
	eventbus.Publish(r.EventBus(), e)
	r.must(r.Err())
}

// listen reads frames as a device would, and opens the stream the first time.
func (r *rig) listen(frames int) [][2]float32 {
	r.Helper()
	if r.stream == nil {
		r.stream = r.mixer.Open()
	}
	raw, out := make([]byte, 8*frames), make([][2]float32, frames)
	_, err := io.ReadFull(r.stream, raw)
	r.must(err)
	for i := range 2 * frames {
		out[i/2][i%2] = math.Float32frombits(le.Uint32(raw[4*i:]))
	}
	return out
}

// hear compares the next frames with a wave from a frame on.
func (r *rig) hear(from, frames int, want wave, within float64) {
	r.Helper()
	for i, f := range r.listen(frames) {
		for channel, got := range f {
			if w := want(float64(from+i)/rate, channel); !(math.Abs(float64(got)-w) <= within) {
				r.Fatalf("frame %d, channel %d: got %v, want %v", from+i, channel, got, w)
			}
		}
	}
}

// glide checks that the level moves in a straight line, and then stays.
func (r *rig) glide(from, to float64) {
	r.Helper()
	r.hear(1, fade+50, func(s float64, _ int) float64 { return from + (to-from)*min(s*rate/fade, 1) }, 1e-5)
}

func (r *rig) playing(want string) {
	r.Helper()
	var names []string
	for _, p := range r.mixer.Playing() {
		names = append(names, p.Name)
	}
	if !slices.Equal(names, strings.Fields(want)) {
		r.Errorf("playing %q, want %q", names, want)
	}
}
