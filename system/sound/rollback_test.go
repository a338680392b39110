package sound_test

import (
	"testing"

	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/internal/testing/lag"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/sound"
)

// deed is an input that has the simulation do something.
type deed struct {
	do func(*system.Context) `entity:"shared"`
}

type soundMatch struct {
	*soundGame
	*lag.Match
}

// newSoundMatch returns a match that rolls back five ticks in every tick. The file "a" is a ramp from 0 to 1 over two seconds.
func newSoundMatch(t *testing.T) soundMatch {
	g := newSoundGame(t, stereoFloat.file(2*rate, func(s float64, _ int) float64 { return s / 2 }))
	g.must(g.Install(system.New("deeds", func(c *system.Context) error {
		system.On(c, func(d deed) { d.do(c) })
		return nil
	})))
	return soundMatch{g, lag.Start(g.Game, 5)}
}

func (m soundMatch) doing(deeds ...func(*system.Context)) func() {
	return func() {
		for _, do := range deeds {
			m.must(eventbus.Post(m.EventBus(), deed{do}))
		}
	}
}

func emit[E any](e E) func(*system.Context) {
	return func(c *system.Context) { eventbus.Publish(c.Bus(), e) }
}

func (m soundMatch) spawning(components ...any) func(*system.Context) {
	return func(*system.Context) { m.spawn("play", components...) }
}

// playOnNew spawns an entity, and starts a loop that follows it.
func (m soundMatch) playOnNew(c *system.Context) {
	eventbus.Publish(c.Bus(), sound.Play{File: "a", Loop: true, Entity: m.spawn("play", at(0, 0))})
}

func TestNinetyTwoShotsMakeNinetyTwoSounds(t *testing.T) {
	m := newSoundMatch(t)
	shot := func(pitch float32) func() {
		return m.doing(emit(sound.Play{File: "dc", Pitch: optional.Of(pitch), Volume: optional.Of(0.01)}))
	}
	for i := range uint64(92) {
		if tick := 10 + 8*i; i%3 == 0 {
			m.Real[tick] = shot(1)
		} else { // it is predicted, with another pitch and up to a tick early
			m.Predicted[tick-i%2], m.Real[tick] = shot(0.9), shot(1)
		}
	}
	started := 0
	for range 800 {
		before := len(m.mixer.Playing())
		m.readFrames(0) // with a stream open, only reading it advances the sounds
		m.must(m.Step(1))
		now := len(m.mixer.Playing())
		if started += now - before; now < before {
			t.Fatalf("a sound was cut short in tick %d", m.Engine().Tick())
		}
		m.readFrames(rate / 60)
	}
	if started != 92 {
		t.Errorf("%d sounds started", started)
	}
}

func TestALongSoundPlaysOnThroughRollbacks(t *testing.T) {
	source := sound.Source{File: "a"}
	pause := func(c *system.Context) { c.Fail(scene.StageOf(c).PushScene("menu")) }
	for name, inputs := range map[string]func(m soundMatch) (predicted, actual func()){
		"a sound": func(m soundMatch) (_, _ func()) {
			return m.doing(emit(sound.Play{File: "a"})), m.doing(emit(sound.Play{File: "a"}))
		},
		"music": func(m soundMatch) (_, _ func()) {
			music := m.doing(emit(sound.Play{File: "a", Name: "music", Loop: true, Scene: "play"}))
			return music, music
		},
		"a source whose entity gets another ID": func(m soundMatch) (_, _ func()) {
			return m.doing(m.spawning(source)), m.doing(m.spawning(at(0, 0)), m.spawning(source))
		},
		"a loop whose entity gets another ID": func(m soundMatch) (_, _ func()) {
			m.spawn("play", at(0, 0), sound.Listener{})
			return m.doing(m.spawning(at(0, 0)), m.playOnNew), m.doing(m.playOnNew)
		},
		"a source that is younger than a change of scenes": func(m soundMatch) (_, _ func()) {
			m.Predicted[1], m.Real[1] = m.doing(pause), m.doing(pause)
			spawn := m.doing(func(*system.Context) { m.spawn("menu", source) })
			return spawn, spawn
		},
	} {
		t.Run(name, func(t *testing.T) {
			m := newSoundMatch(t)
			m.Predicted[3], m.Real[3] = inputs(m)
			m.readFrames(0)
			m.must(m.Step(3))
			m.readFrames(rate / 60)
			for tick := 1; tick < 60; tick++ {
				m.must(m.Step(1))
				m.wantFrames(tick*rate/60, rate/60, func(s float64, _ int) float64 { return s / 2 }, 1e-4)
			}
		})
	}
}

func TestALoopThatWasMispredictedEnds(t *testing.T) {
	for name, c := range map[string]struct {
		start func(soundMatch) func(*system.Context)
		ticks int
	}{
		"a source":          {func(m soundMatch) func(*system.Context) { return m.spawning(sound.Source{File: "a"}) }, 5},
		"on an entity":      {func(m soundMatch) func(*system.Context) { return m.playOnNew }, 5},
		"a loop of its own": {func(soundMatch) func(*system.Context) { return emit(sound.Play{File: "a", Loop: true}) }, 25},
	} {
		t.Run(name, func(t *testing.T) {
			m := newSoundMatch(t)
			m.Predicted[3] = m.doing(c.start(m))
			m.must(m.Step(3))
			m.wantFiles("a")
			m.must(m.Step(c.ticks))
			m.wantFiles("")
		})
	}
}

func TestAConfirmedSoundWaitsAndSoDoesItsStop(t *testing.T) {
	m := newSoundMatch(t)
	play := func(name string) func() {
		return m.doing(emit(sound.Play{File: "a", Name: name, Loop: true, Confirmed: true}))
	}
	stop := m.doing(emit(sound.Stop{}))
	m.Predicted[2], m.Real[2] = play("wrong"), play("right")
	m.Predicted[8] = stop
	m.Predicted[20], m.Real[20] = stop, stop
	for _, step := range []struct {
		ticks   int
		playing string
	}{{6, ""}, {1, "right"}, {17, "right"}, {1, ""}} {
		m.must(m.Step(step.ticks))
		m.wantPlaying(step.playing)
	}
}
