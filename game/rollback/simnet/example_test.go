package simnet_test

import (
	"fmt"
	"log"
	"time"

	"github.com/diorama/diorama/game/rollback/simnet"
)

// Ben has a slower link than the other players, and loses it for three seconds.
func Example() {
	net, err := simnet.New(1, simnet.Conditions{Delay: 40 * time.Millisecond, Loss: 0.05})
	if err != nil {
		log.Fatal(err)
	}
	ben := net.Host("ben") // Ben's match takes rollback.Over(ben).
	if err := ben.Set(simnet.Conditions{Delay: 100 * time.Millisecond}); err != nil {
		log.Fatal(err)
	}
	net.AfterFunc(2*time.Second, ben.Cut)
	net.AfterFunc(5*time.Second, func() {
		ben.Restore()
		fmt.Println("Ben is back at", net.Now())
	})
	for range 500 {
		// Tick each player's game here.
		net.Advance(time.Second / 50)
	}
	// Output: Ben is back at 5s
}
