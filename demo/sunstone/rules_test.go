package sunstone_test

import (
	"io"
	"log"
	"math/rand/v2"
	"os"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/demo/sunstone"
	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/game/save"
	"github.com/diorama/diorama/system/input"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/sound"
)

func TestDanger(t *testing.T) {
	runLevelCases(t, "desert", []levelCase{
		{"spikes take one heart, and then there is grace", 25, 15, func(s *session) {
			s.wait(70)
			s.want("health", 3, s.health())
		}},
		{"a scorpion stings", 34, 15, func(s *session) { s.until("stung", func() bool { return s.health() == 3 }) }},
		{"landing on it kills it instead", 5, 15, func(s *session) {
			died := recordEvents[sunstone.Died](s)
			s.teleport(s.cellOf("scorpion")[0], 13.5)
			s.wait(20)
			s.want("deaths, health", [2]int{1, 4}, [2]int{len(*died), s.health()})
		}},
		{"the dead come back at the shrine, with all that they had", 43.5, 14, func(s *session) {
			s.inventory()[sunstone.Gem] = 7
			s.teleport(49.5, 15)
			s.until("dead", func() bool { return s.health() == 0 })
			s.until("back", func() bool { return s.health() == 4 })
			s.want("place", mgl32.Vec2{43.5, 14}, s.cellOf("player"))
			s.want("gems", 7, s.inventory()[sunstone.Gem])
		}},
		{"the dying waste no water", 43.5, 14, func(s *session) {
			s.inventory()[sunstone.Water] = 1
			s.teleport(49.5, 15)
			s.until("nearly back", func() bool { return component[sunstone.Player](s, "player").Dying == 1 })
			s.tap("drink", 1)
			s.want("flasks, health", [2]int{1, 4}, [2]int{s.inventory()[sunstone.Water], s.health()})
		}},
		{"rewinding to the very start leaves the screen lit", 5, 15, func(s *session) {
			s.hold("rewind", 60)
			s.want("the fade", render.Fade{}, *entity.Resource[render.Fade](s.g.World()))
		}},
		{"rewinding undoes a death", 46, 14, func(s *session) {
			s.hold("right", 30)
			s.until("dead", func() bool { return s.health() == 0 })
			s.hold("rewind", 40)
			s.wait(30)
			s.want("alive on the ledge", true, s.health() == 4 && s.body().OnFloor())
		}},
	})
	runLevelCases(t, "tomb", []levelCase{
		{"a mummy takes three stones", 22, 21, func(s *session) {
			s.inventory()[sunstone.Stone] = 3
			hurt := recordEvents[sunstone.Hurt](s)
			s.until("in range", func() bool { return s.cellOf("mummy")[0] < 26 })
			s.hold("fire", 70)
			if len(*hurt) != 3 || (*hurt)[2].Left != 0 || s.health() != 4 {
				s.Errorf("the wounds are %+v", *hurt)
			}
		}},
	})
}

func TestTimeStandsStillWhenThereIsNothingToRewind(t *testing.T) {
	s := newSession(t, save.MemorySlot())
	s.press("rewind")
	s.newGame()
	s.wait(5)
	before := s.g.Engine().Tick()
	s.wait(10)
	s.want("tick", before, s.g.Engine().Tick())
}

func TestItems(t *testing.T) {
	runLevelCases(t, "desert", []levelCase{
		{"nothing is thrown with no stone", 5, 15, func(s *session) {
			s.tap("fire", 1)
			gametest.Alive(s, s.g, "stone", false)
		}},
		{"a heap gives eight, and throwing has a cooldown", 28.5, 15, func(s *session) {
			s.hold("fire", 36)
			s.want("stones", 6, s.inventory()[sunstone.Stone])
			gametest.Alive(s, s.g, "heap", true)
		}},
		{"water heals the hurt, and is not wasted", 69.5, 14, func(s *session) {
			s.tap("drink", 1)
			s.want("flasks", 1, s.inventory()[sunstone.Water])
			component[sunstone.Health](s, "player").Points = 1
			s.tap("drink", 1)
			s.want("flasks, health", [2]int{0, 4}, [2]int{s.inventory()[sunstone.Water], s.health()})
		}},
	})
	runLevelCases(t, "tomb", []levelCase{
		{"the maps hold as many gems as the ending says", 5, 21, func(s *session) {
			gems := 0
			for ; ; gems++ {
				id, found := s.g.World().Named("gem")
				if !found {
					break
				}
				s.must(s.g.RemoveEntity(id))
			}
			s.want("gems", sunstone.Gems, gems)
		}},
	})
}

func TestDoors(t *testing.T) {
	refuses := func(line string) func(*session) {
		return func(s *session) {
			said := recordEvents[sunstone.Notice](s)
			s.tap("up", 45)
			gametest.Active(s, s.g, "desert")
			s.want("notices", []sunstone.Notice{{Text: line}}, *said)
		}
	}
	runLevelCases(t, "desert", []levelCase{
		{"the pyramid needs the key", 110, 15, refuses("Locked. The key is on the tower.")},
		{"the altar needs the Sunstone", 97, 14, refuses("The Sunstone lies in the pyramid.")},
		{"after the ending, a new game starts afresh", 97, 14, func(s *session) {
			s.inventory()[sunstone.Sunstone] = 1
			s.tap("up", 45)
			gametest.Active(s, s.g, "ending")
			s.tap("confirm", 45)
			s.newGame()
			gametest.Active(s, s.g, "desert")
			s.want("place", mgl32.Vec2{3.5, 15}, s.cellOf("player"))
			s.want("the Sunstone", 0, s.inventory()[sunstone.Sunstone])
		}},
	})
	runLevelCases(t, "tomb", []levelCase{
		{"health, inventory and the fox come back out", 5.5, 21, func(s *session) {
			component[sunstone.Health](s, "player").Points = 2
			s.tap("up", 45)
			gametest.Active(s, s.g, "desert")
			s.want("health, keys, the fox's row", [3]int{2, 1, 15}, [3]int{s.health(), s.inventory()[sunstone.Key], int(s.cellOf("fox")[1])})
		}},
		{"rewinding goes back through a door, and so does the music", 5.5, 21, func(s *session) {
			s.hold("rewind", 20)
			gametest.Active(s, s.g, "desert")
			s.wait(2)
			var loops []string
			for _, p := range sound.MixerOf(s.g.World()).Playing() {
				if p.Loop {
					loops = append(loops, p.File)
				}
			}
			s.want("loops", []string{"sounds/desert.wav"}, loops)
		}},
	})
}

// Whatever keys are struck, in menus or in play, the game must not fail, and must always draw.
func TestNoKeysBreakIt(t *testing.T) {
	keys := []string{"ArrowRight", "ArrowRight", "ArrowLeft", "ArrowUp", "ArrowDown", "Space", "X", "C", "R", "Escape", "P", "Enter"}
	spots := []mgl32.Vec2{{28, 15}, {47, 14}, {97, 14}, {110, 15}}
	log.SetOutput(io.Discard)
	defer log.SetOutput(os.Stderr)
	for seed, spot := range spots {
		s := newQuickSession(t, save.MemorySlot())
		s.newGame()
		s.inventory()[sunstone.Key], s.inventory()[sunstone.Sunstone] = 1, 1
		s.teleport(spot.Elem())
		rng := rand.New(rand.NewPCG(uint64(seed), 0))
		for range 600 {
			gametest.Inject(t, s.g, input.Injected{Name: keys[rng.IntN(len(keys))], Value: float32(rng.IntN(3) / 2)})
			_, err := render.DisplayOf(s.g.World()).Draw(s.g, time.Duration(rng.IntN(4))*time.Second/60)
			s.must(err)
		}
	}
}
