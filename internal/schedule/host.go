// Package schedule holds a game's scenes and systems as they run: which are
// active, which handlers are attached, and in what order.
package schedule

import (
	"math/rand/v2"
	"reflect"
	"slices"

	"github.com/diorama/diorama/internal/base/meter"
	"github.com/diorama/diorama/internal/ecs"
	"github.com/diorama/diorama/internal/event/dispatch"
	"github.com/diorama/diorama/internal/event/named"
)

// Reach says in which states a system hears an event.
type Reach uint8

// The reaches, narrowest first.
const (
	WhileRunning Reach = iota
	WhileActive        // paused too
	Always             // inactive and disabled too
)

// Host is what the systems of one game share.
type Host struct {
	World *ecs.World
	Bus   *named.Bus
	Rand  *rand.Rand
	// Reach holds the events that reach further than WhileRunning.
	Reach map[reflect.Type]Reach
	// Builtin runs the systems that every game has, before any scene's of the same phase.
	Builtin *Scene
	// TickRate is the number of ticks in a second.
	TickRate int
	// Layout is the present one. Planned is the one that the waiting scene changes will produce.
	Layout, Planned Layout
	// InTick is set while scene changes wait for the end of a tick.
	InTick bool

	// Stage is the game's *scene.Stage, a type that this package cannot import.
	Stage any
	// ApplyChanges applies the scene changes that wait.
	ApplyChanges func()
	// CheckpointChanges returns a function that drops the scene changes asked for since.
	CheckpointChanges func() (undo func())
	// Propagate brings the world transforms up to date. No handler may be running.
	Propagate func()
	// Hash returns the hash of the whole game.
	Hash func() uint64

	meter   *meter.Meter
	scenes  []*Scene // in the order added
	byName  map[string]*Scene
	holders map[any]*Member // by their fields
	added   uint64
	// removed says, of the first names that scenes had, whether one has been removed. A load
	// can then tell such a scene, which a fresh game still has, from one that a save never had.
	removed   map[string]bool
	abandoned []*Scene
	unplaced  []*Scene // those whose order is possible
	searches  uint64   // for a cycle
	dice      dice

	lifecycle   lifecycle
	additions   uint64 // of scenes and systems
	setUpScenes Blueprints
	knownSaves  []knownSave // oldest first
	uncopied    []*Member   // those whose first values wait for copyFirstValues
}

// NewHost returns a host with no scenes.
func NewHost(w *ecs.World, bus *named.Bus, seed uint64) *Host {
	h := &Host{World: w, Bus: bus, Reach: map[reflect.Type]Reach{}, setUpScenes: Blueprints{}}
	h.byName, h.holders, h.removed = map[string]*Scene{}, map[any]*Member{}, map[string]bool{}
	h.dice = dice{world: w, pcg: *rand.NewPCG(seed, 0x9e3779b97f4a7c15)}
	h.Layout.index, h.Planned.index = currentLayout, plannedLayout
	h.Rand = rand.New(&h.dice)
	h.Builtin = &Scene{host: h, Home: w.Scenes().Game(), status: Running}
	return h
}

// Founder returns a member that is in no scene and runs no system, as a context for making the game.
func (h *Host) Founder() *Member { return h.Builtin.newMember("", Options{}) }

// Hub returns the game's dispatcher.
func (h *Host) Hub() *dispatch.Dispatcher { return h.Bus.Dispatcher() }

// Scene returns the scene of that name, or nil.
func (h *Host) Scene(name string) *Scene { return h.byName[name] }

// Holder returns the system of any scene that has those fields, or nil.
func (h *Host) Holder(fields any) *Member { return h.holders[fields] }

// Scenes returns all the scenes, in the order added. The caller must not change the slice.
func (h *Host) Scenes() []*Scene { return h.scenes }

// AddScene adds an inactive scene under a name that is free, and has furnish give it its systems.
// If that fails, it is undone as a Setup is, and the scene's home waits for [Host.Sweep].
func (h *Host) AddScene(name string, populate func(*Member) error, furnish func() error) error {
	h.additions++
	return h.addScene(name, &sceneBlueprint{populate: populate, order: h.additions, addedIn: h.lifecycle}, furnish)
}

func (h *Host) addScene(name string, b *sceneBlueprint, furnish func() error) error {
	h.added++
	s := &Scene{host: h, Name: name, seq: h.added, Home: h.World.Scenes().Home(name), blueprint: b}
	h.scenes, h.byName[name] = append(h.scenes, s), s
	return s.attempt(nil, furnish, func(kept bool) {
		if kept {
			h.remember(name, false)
			return
		}
		s.each((*Member).close)
		h.drop(s)
		h.abandoned = append(h.abandoned, s)
		h.Hub().RequestFlush()
	})
}

// Sweep ends the homes of the scenes that could not be added. The world must be settled.
func (h *Host) Sweep() {
	if len(h.abandoned) == 0 {
		return
	}
	for _, s := range h.abandoned {
		if h.Scene(s.Name) == nil && !s.Home.Removed() { // a later scene of that name has taken it over
			s.Home.Remove()
		}
	}
	h.abandoned = nil
	h.World.Flush()
}

// RemoveScene ends an inactive scene.
func (h *Host) RemoveScene(s *Scene) {
	if h.lifecycle == duringSetUp {
		h.keepFromSetUp(s)
	}
	s.close()
	h.drop(s)
	h.remember(s.Name, true)
}

func (h *Host) drop(s *Scene) {
	i, _ := slices.BinarySearchFunc(h.scenes, s, (*Scene).compare)
	if i >= len(h.scenes)/2 {
		h.scenes = slices.Delete(h.scenes, i, i+1)
	} else { // move the shorter side, so that removing the oldest first is not quadratic
		copy(h.scenes[1:], h.scenes[:i])
		h.scenes[0], h.scenes = nil, h.scenes[1:]
	}
	delete(h.byName, s.Name)
}

// maxRemembered bounds the memory of a game that makes and removes scenes without end.
const maxRemembered = 4096

func (h *Host) remember(name string, removed bool) {
	if before, known := h.removed[name]; known || len(h.removed) < maxRemembered {
		h.removed[name] = before || removed
	}
}

// CountTick adds one to the ticks of each running scene.
func (h *Host) CountTick() {
	h.EndSetUp()
	h.Builtin.Ticks++
	for n := range levelUpTo(h.Layout.last) {
		n.scene.Ticks++
	}
}
