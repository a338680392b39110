package inspect_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/inspect"
)

func Example() {
	g := game.New()
	inspector, err := inspect.Serve(g)
	if err != nil {
		log.Fatal(err)
	}
	defer inspector.Close()
	log.Print("inspector: ", inspector.URL())

	fmt.Println(strings.HasPrefix(inspector.URL(), "http://127.0.0.1:"))
	// Output: true
}
