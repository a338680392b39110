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

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/sound"
	"github.com/diorama/diorama/transform"
)

const (
	rate       = sound.SampleRate
	rampFrames = rate / 200 // the length of a change of volume
)

var le = binary.LittleEndian

// wave gives a channel's sample at a time in seconds.
type wave func(seconds float64, channel int) float64

// tone is 200 Hz on the left and 300 Hz on the right, as in the Ogg files.
func tone(seconds float64, channel int) float64 {
	return 0.5 * math.Sin(2*math.Pi*float64(200+100*channel)*seconds)
}

// monoTone is the left channel of tone on both sides.
func monoTone(seconds float64, _ int) float64 { return tone(seconds, 0) }

func constant(v float64) wave { return func(float64, int) float64 { return v } }

// wavFormat is the contents of the fmt chunk of a WAV file.
type wavFormat struct {
	bits, channels, rate int
	float, extensible    bool
}

var stereoFloat = wavFormat{bits: 32, channels: 2, rate: rate, float: true}

func riffChunk(id string, body []byte) []byte {
	return slices.Concat([]byte(id), le.AppendUint32(nil, uint32(len(body))), body, make([]byte, len(body)%2))
}

// file returns a WAV file of a wave. It starts with a JUNK chunk of odd length, so that every test exercises padding.
func (f wavFormat) file(frames int, w wave) []byte {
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
	return riffChunk("RIFF", slices.Concat([]byte("WAVE"), riffChunk("JUNK", []byte("odd")), riffChunk("fmt ", format), riffChunk("data", data)))
}

func readTestdata(t testing.TB, name string) []byte {
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// soundGame is a game with the sound system, a running scene "play" and an inactive scene "menu".
type soundGame struct {
	testing.TB
	*game.Game
	mixer  *sound.Mixer
	files  fstest.MapFS
	stream io.ReadCloser
}

// newSoundGame returns a game with two assets: the given file as "a", and as "dc" one second at a constant quarter of full scale.
func newSoundGame(t testing.TB, a []byte) *soundGame {
	inner := game.New(game.Seed(1))
	slow := wavFormat{bits: 16, channels: 1, rate: 100}
	g := &soundGame{TB: t, Game: inner, mixer: sound.MixerOf(inner.World()), files: fstest.MapFS{"a": {Data: a}, "dc": {Data: slow.file(100, constant(0.25))}}}
	render.DisplayOf(g.World()).Assets = g.files
	g.must(g.AddScene(scene.New("play")), g.AddScene(scene.New("menu")),
		g.AddSystem("play", sound.System()), g.AddSystem("menu", sound.System()), g.ActivateScene("play"))
	return g
}

func (g *soundGame) must(errs ...error) {
	g.Helper()
	if err := errors.Join(errs...); err != nil {
		g.Fatal(err)
	}
}

// send publishes an event, and stops the test if that fails the game.
func send[E any](g *soundGame, e E) {
	g.Helper()
	eventbus.Publish(g.EventBus(), e)
	g.must(g.Err())
}

// readFrames reads frames as a device would, and opens the stream the first time.
func (g *soundGame) readFrames(frames int) [][2]float32 {
	g.Helper()
	if g.stream == nil {
		g.stream = g.mixer.Open()
	}
	raw, out := make([]byte, 8*frames), make([][2]float32, frames)
	_, err := io.ReadFull(g.stream, raw)
	g.must(err)
	for i := range 2 * frames {
		out[i/2][i%2] = math.Float32frombits(le.Uint32(raw[4*i:]))
	}
	return out
}

// wantFrames reads frames, and checks that they match a wave, starting at the wave's frame number from.
func (g *soundGame) wantFrames(from, frames int, want wave, tolerance float64) {
	g.Helper()
	for i, f := range g.readFrames(frames) {
		for channel, got := range f {
			if w := want(float64(from+i)/rate, channel); !(math.Abs(float64(got)-w) <= tolerance) {
				g.Fatalf("frame %d, channel %d: got %v, want %v", from+i, channel, got, w)
			}
		}
	}
}

// wantRamp checks that the output moves linearly from one level to another, and then stays there.
func (g *soundGame) wantRamp(from, to float64) {
	g.Helper()
	g.wantFrames(1, rampFrames+50, func(s float64, _ int) float64 { return from + (to-from)*min(s*rate/rampFrames, 1) }, 1e-5)
}

// wantPlaying checks the names of the playing sounds, which are given with spaces between them.
func (g *soundGame) wantPlaying(want string) {
	g.Helper()
	g.wantOfEachPlaying(want, func(p sound.Play) string { return p.Name })
}

func (g *soundGame) wantOfEachPlaying(want string, field func(sound.Play) string) {
	g.Helper()
	var got []string
	for _, p := range g.mixer.Playing() {
		got = append(got, field(p))
	}
	if !slices.Equal(got, strings.Fields(want)) {
		g.Errorf("playing %q, want %q", got, want)
	}
}

func (g *soundGame) spawn(sceneID string, components ...any) entity.ID {
	g.Helper()
	id, err := g.Spawn(sceneID, components...)
	g.must(err)
	return id
}

func at(x, y float32) transform.Transform2d { return transform.Transform2d{Position: mgl32.Vec2{x, y}} }

// wantLevels reads past any ramp, and checks that the two channels then stay at the given levels.
func (g *soundGame) wantLevels(left, right float64) {
	g.Helper()
	g.readFrames(2 * rampFrames)
	g.wantFrames(0, 100, func(_ float64, channel int) float64 { return []float64{left, right}[channel] }, 1e-5)
}

// wantFiles checks the files of the playing sounds, which are given with spaces between them.
func (g *soundGame) wantFiles(want string) {
	g.Helper()
	g.wantOfEachPlaying(want, func(p sound.Play) string { return p.File })
}
