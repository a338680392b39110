package sound_test

import (
	"fmt"
	"math"
	"math/cmplx"
	"testing"
	"testing/fstest"

	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/sound"
)

func sine(hz, level float64) wave {
	return func(s float64, _ int) float64 { return level * math.Sin(2*math.Pi*hz*s) }
}

// levelOf returns the amplitude of one frequency in the left channel.
func levelOf(frames [][2]float32, hz float64) float64 {
	var sum complex128
	for i, f := range frames {
		sum += cmplx.Rect(float64(f[0]), 2*math.Pi*hz*float64(i)/rate)
	}
	return 2 * cmplx.Abs(sum) / float64(len(frames))
}

// wantUnclipped checks that no frame is past full scale, and that no crest is flattened there.
func wantUnclipped(t *testing.T, frames [][2]float32) {
	t.Helper()
	run := 0
	for i, f := range frames {
		level := math.Abs(float64(f[0]))
		if run++; level < 0.99999 {
			run = 0
		}
		if level > 1 || run > 2 {
			t.Fatalf("it clips at frame %d", i)
		}
	}
}

func TestTwoHundredHitsInOneTickNeitherClipNorDisplaceTheMusic(t *testing.T) {
	for name, startMusic := range map[string]func(*soundGame){
		"a loop":      func(g *soundGame) { send(g, sound.Play{File: "a", Loop: true}) },
		"played once": func(g *soundGame) { send(g, sound.Play{File: "a"}) },
		"a source":    func(g *soundGame) { g.spawn("play", sound.Source{File: "a"}) },
	} {
		t.Run(name, func(t *testing.T) {
			g := newSoundGame(t, stereoFloat.file(2*rate, sine(200, 0.4)))
			g.files["hit"] = &fstest.MapFile{Data: stereoFloat.file(rate/5, sine(700, 0.8))}
			g.must(g.AddSystem("play", system.New("battle", func(c *system.Context) error {
				system.On(c, func(system.Computation) {
					for range 200 {
						system.Emit(c, sound.Play{File: "hit"})
					}
					system.Emit(c, sound.Play{File: "dc", Volume: optional.Of(0)}) // another file must not displace it either
				}, system.Every(2))
				return nil
			})))
			g.readFrames(1) // opens the device, so that ticks do not advance the music
			startMusic(g)
			g.must(g.Step(1))
			g.readFrames(rate / 10)
			g.must(g.Step(1))

			burst := g.readFrames(rate / 5)
			wantUnclipped(t, burst)
			if music, hits, distortion := levelOf(burst, 200), levelOf(burst, 700), levelOf(burst, 2100); music < 0.2 || hits < 0.5 || distortion > 0.005 {
				t.Errorf("the music is at %.3f, the hits at %.3f, and their third harmonic at %.4f", music, hits, distortion)
			}
			g.readFrames(rate / 2)
			g.wantFrames(8*rate/10, 1000, sine(200, 0.4), 1e-6)
		})
	}
}

func TestTheLimiterKeepsTheShapeOfALoudWave(t *testing.T) {
	for _, hz := range []float64{30, 440, 5000} {
		for _, readSize := range []int{100, 2048} {
			t.Run(fmt.Sprint(hz, readSize), func(t *testing.T) {
				g := newSoundGame(t, stereoFloat.file(rate, sine(hz, 0.9)))
				send(g, sound.Play{File: "a", Volume: optional.Of(8)})
				var frames [][2]float32
				for len(frames) < rate/2 {
					frames = append(frames, g.readFrames(readSize)...)
				}
				for i := rate / 10; i < len(frames); i++ {
					if want := sine(hz, 1)(float64(i)/rate, 0); math.Abs(float64(frames[i][0])-want) > 0.002 {
						t.Fatalf("frame %d is %v, want %v", i, frames[i][0], want)
					}
				}
			})
		}
	}
}

func TestMaxCopiesEndsTheOldestCopy(t *testing.T) {
	g := newSoundGame(t, stereoFloat.file(rate, tone))
	send(g, sound.Play{File: "a", Name: "other"})
	for i := range 10 {
		send(g, sound.Play{File: "dc", Name: fmt.Sprint(i), MaxCopies: 3})
	}
	g.wantPlaying("other 7 8 9")
	send(g, sound.Play{File: "dc", Name: "only", MaxCopies: 1})
	g.wantPlaying("other only")
}

func TestAFarCopyNeverDisplacesANearOne(t *testing.T) {
	g := newSoundGame(t, nil)
	g.spawn("play", sound.Listener{})
	for _, x := range []float32{300, 10, 900, 20, 5000, 400} {
		send(g, sound.Play{File: "dc", Name: fmt.Sprint(x), At: optional.XY(x, 0), MaxCopies: 2})
	}
	g.wantPlaying("10 20")
}

func TestEndlessCrossFadesDoNotPileUp(t *testing.T) {
	g := newSoundGame(t, nil)
	for range 1000 {
		send(g, sound.Play{File: "dc", Loop: true, Volume: optional.Of(0.001)})
		send(g, sound.Stop{Fade: sound.MaxFade})
	}
	const want = (sound.MaxVoices + sound.MaxSources) * 0.001 * 0.25
	g.wantLevels(want, want)
}

func TestASteadyTickAndMixAllocateNothing(t *testing.T) {
	for _, device := range []bool{false, true} {
		g := newSoundGame(t, readTestdata(t, "vbr.mp3"))
		g.spawn("play", at(0, 0), sound.Listener{})
		g.spawn("play", sound.Source{File: "a", Group: "music", Fade: 60})
		for i := range 2 * sound.MaxSources {
			g.spawn("play", at(float32(i), 0), sound.Source{File: "dc", Range: optional.Of(500), Pitch: optional.Of(1.1)})
		}
		gun := g.spawn("play", at(40, 0))
		if device {
			g.readFrames(1)
		}
		buffer := make([]byte, 8*rate/60)
		frames := func() {
			for range 20 {
				eventbus.Publish(g.EventBus(), sound.Play{File: "a", Group: "effects", Entity: gun, Pitch: optional.Of(0.8), MaxCopies: 4})
				_ = g.Step(1)
				if device {
					_, _ = g.stream.Read(buffer)
				}
			}
		}
		if n := testing.AllocsPerRun(10, frames); n != 0 || g.Err() != nil {
			t.Errorf("with a device: %v; %v allocations, and the error %v", device, n, g.Err())
		}
	}
}
