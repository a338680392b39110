package game_test

import (
	"context"
	"errors"
	"testing"

	"github.com/diorama/diorama/game"
)

func TestAStopIsTakenOnce(t *testing.T) {
	g := game.New()
	before := g.TakeStop()
	g.Stop()
	if first, second := g.TakeStop(), g.TakeStop(); before || !first || second {
		t.Errorf("TakeStop gave %v before Stop, and %v and %v after it", before, first, second)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := g.Start(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("Start still met the Stop: it returned %v", err)
	}
}
