package relay_test

import (
	"fmt"
	"log"

	"github.com/diorama/diorama/game/rollback/relay"
	"github.com/diorama/diorama/game/rollback/simnet"
)

// A test runs its relay on a simulated network.
func ExampleListen() {
	net, err := simnet.New(1, simnet.Conditions{})
	if err != nil {
		log.Fatal(err)
	}
	r, err := relay.Listen(relay.Config{Network: net.Host("relay"), Address: ":7777", MaxRooms: 10})
	if err != nil {
		log.Fatal(err)
	}
	defer r.Close()
	fmt.Println(r.URL(), r.Stats().Rooms)
	// Output: sim://relay:7777 0
}
