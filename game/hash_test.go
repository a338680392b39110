package game_test

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
)

type allFieldKinds struct {
	Flag   bool
	Wide   float64
	Small  int8
	Text   string
	Array  [2]uint16
	Nested [][]int
	Table  map[string]int
	hidden int
}

func TestAnyChangeOfStateChangesTheHash(t *testing.T) {
	g, c := newDesertGame(t, gametest.System(heal("heal")), gametest.Entity("hero", Health{}, allFieldKinds{}), gametest.Entity("hat"))
	w, hero, hat := g.World(), gametest.Named(t, g, "hero"), gametest.Named(t, g, "hat")
	must.OK(t, g.AddScene(scene.New("tomb")), g.ActivateScene("tomb"), g.DeactivateScene("tomb"))
	changes := map[string]func(){
		"tick":           func() { must.OK(t, g.Step(1)) },
		"draw":           func() { c.Rand().Uint64() },
		"spawn":          func() { must.Get(g.AddEntity()) },
		"used ID":        func() { must.OK(t, g.RemoveEntity(must.Get(g.AddEntity()))) },
		"name":           func() { must.Get(g.AddEntity(entity.Name("x"))) },
		"UUID":           func() { must.Get(g.AddEntity(uuid.UUID{1})) },
		"owner":          func() { must.OK(t, g.Leave("desert", must.Get(c.Spawn()))) },
		"component":      func() { must.OK(t, entity.Set(w, hat, Health{})) },
		"its type":       func() { must.OK(t, entity.Set(w, hat, Armour{})) },
		"parent":         func() { must.OK(t, w.SetParent(hat, hero)) },
		"other parent":   func() { must.OK(t, w.SetParent(hero, hat)) },
		"deregistration": func() { must.OK(t, g.DeregisterEntity("desert", "heal", hero)) },
		"entry":          func() { must.OK(t, g.Enter("tomb", hero)) },
		"disabled":       func() { must.OK(t, g.EnableSystem("desert", "heal", false)) },
		"activated":      func() { must.OK(t, g.ActivateScene("tomb")) },
		"pushed":         func() { must.OK(t, g.PushScene("tomb")) },
		"posted":         func() { must.OK(t, postFromHandler(g, Damage{})) },
	}
	for place, value := range map[string]func() *allFieldKinds{
		"component": func() *allFieldKinds { return entity.Get[allFieldKinds](w, hero) },
		"resource":  func() *allFieldKinds { return entity.Resource[allFieldKinds](w) },
		"state":     func() *allFieldKinds { return system.State[allFieldKinds](c) },
	} {
		for _, v := range []allFieldKinds{
			{Flag: true}, {Wide: 1}, {Wide: math.Copysign(0, -1)}, {Small: 1}, {Text: "a"}, {Text: "b"}, {Array: [2]uint16{1: 1}}, {hidden: 1},
			{Nested: [][]int{{1}, {}}}, {Nested: [][]int{{}, {1}}},
			{Table: map[string]int{"a": 1, "b": 2}}, {Table: map[string]int{"a": 2, "b": 1}},
		} {
			changes[fmt.Sprintf("%s %+v", place, v)] = func() { *value() = v }
		}
	}
	saved, start := must.Get(g.Snapshot()), g.Hash()
	seen := map[uint64]string{start: "no change"}
	for name, change := range changes {
		change()
		if other, clash := seen[g.Hash()]; clash {
			t.Errorf("%s hashes like %s", name, other)
		}
		seen[g.Hash()] = name
		must.OK(t, g.Restore(saved))
		gametest.Equal(t, g, "hash after undoing "+name, start, g.Hash())
	}
}

func TestFramesAndCoresDoNotReachTheSimulation(t *testing.T) {
	run := func(cores int, frames bool) uint64 {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
		g, _ := newDesertGame(t)
		addRandomChurn(t, g, 10_000)
		for range 5 {
			if frames {
				must.OK(t, g.Frame(time.Second/60), g.Frame(0))
			} else {
				must.OK(t, g.Step(1))
			}
		}
		return g.Hash()
	}
	if one, many, framed := run(1, false), run(4, false), run(1, true); one != many || one != framed {
		t.Errorf("one core gave %x, four %x, and frames %x", one, many, framed)
	}
}

// printHash is set in the environment of the processes that the next test starts.
const printHash = "DIORAMA_PRINT_HASH"

func TestTwentyProcessesGiveOneHash(t *testing.T) {
	table := map[string]int{}
	for i := range 100 {
		table[fmt.Sprint(i)] = i
	}
	g, _ := newDesertGame(t, gametest.Entity("hero", allFieldKinds{Table: table}))
	addRandomChurn(t, g, 20)
	must.OK(t, g.Step(10))
	line := fmt.Sprintf("hash %x\n", g.Hash())
	if os.Getenv(printHash) != "" {
		fmt.Print(line)
		return
	}
	if runtime.GOARCH == "wasm" {
		t.Skip("it cannot start processes")
	}
	for range 20 {
		cmd := exec.CommandContext(t.Context(), must.Get(os.Executable()), "-test.run=^"+t.Name()+"$")
		cmd.Env = append(os.Environ(), printHash+"=1", "GORACE=atexit_sleep_ms=0")
		if out, err := cmd.CombinedOutput(); err != nil || !strings.Contains(string(out), line) {
			t.Fatalf("this process has %sand another gave %s%v", line, out, err)
		}
	}
}

type recursive struct {
	Slice  []recursive
	Map    map[int]recursive
	Length int
}

func TestAValueThatContainsItselfHasAHash(t *testing.T) {
	for name, build := range map[string]func(k *recursive, length int){
		"through a slice, twice": func(k *recursive, length int) {
			k.Slice = []recursive{2: {Length: length}}
			k.Slice[0].Slice, k.Slice[1].Slice = k.Slice, k.Slice
		},
		"through a map, twice": func(k *recursive, length int) {
			k.Map = map[int]recursive{2: {Length: length}}
			k.Map[0], k.Map[1] = *k, *k
		},
		"at the end of a long chain": func(k *recursive, length int) {
			for range 3000 {
				k.Slice = make([]recursive, 1)
				k = &k.Slice[0]
			}
			k.Length = length
		},
	} {
		hash := func(length int) uint64 {
			g := game.New(game.Seed(1))
			build(entity.Get[recursive](g.World(), must.Get(g.AddEntity(recursive{}))), length)
			return g.Hash()
		}
		if a, again, b := hash(1), hash(1), hash(2); a != again || a == b {
			t.Errorf("%s: equal values give %x and %x, and another %x", name, a, again, b)
		}
	}
}
