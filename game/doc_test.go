package game_test

import (
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/scene"
)

// go doc does not list promoted methods, so the comment on Game has to.
func TestTheCommentOnGameLinksToEveryMethodOfItsStage(t *testing.T) {
	source := string(must.Get(os.ReadFile("game.go")))
	for method := range reflect.TypeFor[*scene.Stage]().Methods() {
		if !strings.Contains(source, "[scene.Stage."+method.Name+"]") {
			t.Errorf("game.go has no link to %s", method.Name)
		}
	}
}
