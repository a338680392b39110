package lag_test

import (
	"fmt"
	"log"
	"time"

	"github.com/diorama/diorama/game/rollback/lag"
	"github.com/diorama/diorama/game/rollback/simnet"
)

func Example() {
	net, err := lag.New(simnet.Conditions{Delay: 100 * time.Millisecond, Loss: 0.1})
	if err != nil {
		log.Fatal(err)
	}
	// A match takes rollback.Over(net). The conditions can change while it is played.
	fmt.Println(net.Set(simnet.Conditions{Loss: 0.2}))
	fmt.Println(net.Set(simnet.Conditions{Loss: 20}))
	// Output:
	// <nil>
	// invalid network conditions: Loss is 20, and must be from 0 to 1 (0.1 is 10%)
}
