package rollback_test

import (
	"errors"
	"fmt"
	"log"
	"time"

	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/rollback"
	"github.com/diorama/diorama/game/rollback/simnet"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
)

func newGame() *game.Game { return arena(1) }

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// Two peers play on a simulated network. Without Over, they would use real sockets.
func Example() {
	net, err := simnet.New(1, simnet.Conditions{Delay: 100 * time.Millisecond, Loss: 0.2})
	check(err)
	ana, ben := newGame(), newGame()
	host, err := rollback.Host(ana, rollback.Over(net.Host("ana")))
	check(err)
	guest, err := rollback.Join(ben, host.URL(), rollback.Over(net.Host("ben")))
	check(err)

	var hashes []uint64
	for _, m := range []*rollback.Match{host, guest} {
		check(m.HashAt(300, func(hash uint64) { hashes = append(hashes, hash) }))
	}
	for len(hashes) < 2 {
		net.Advance(time.Second / 60)
		check(errors.Join(ana.Step(1), ben.Step(1)))
	}
	fmt.Println(hashes[0] == hashes[1])
	// Output: true
}

func ExampleStatusChanged() {
	lobby := system.New("lobby", func(c *system.Context) error {
		system.On(c, func(e rollback.StatusChanged) {
			fmt.Println(e.Status, rollback.Of(c.World()).Players())
		})
		return nil
	})
	ana, ben := newGame(), newGame()
	check(ana.Apply(game.Local(game.Scenes(scene.New("lobby", scene.Systems(lobby))))))

	net, err := simnet.New(1, simnet.Conditions{})
	check(err)
	host, err := rollback.Host(ana, rollback.Over(net))
	check(err)
	_, err = rollback.Join(ben, host.URL(), rollback.Over(net))
	check(err)
	for range 60 {
		net.Advance(time.Second / 60)
		check(errors.Join(ana.Step(1), ben.Step(1)))
	}
	host.Close()
	// Output:
	// waiting [1]
	// playing [1]
	// ended [1]
}
