package main

import (
	"errors"
	"os"
	"testing"
	"time"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/game/rollback"
	"github.com/diorama/diorama/system/input"
	"github.com/diorama/diorama/system/render/raster"
	"github.com/diorama/diorama/transform"
)

// The page's own connect hosts and joins over loopback sockets. Only the host draws.
func TestTwoPlayersSteerTheirOwnBaskets(t *testing.T) {
	var games []*game.Game
	var hashes []uint64
	os.Args = os.Args[:1]
	var m *rollback.Match
	for range 2 {
		g := game.New(game.Setup(build), secondBasket)
		var err error
		if m, err = connect(g); err != nil {
			t.Fatal(err)
		}
		defer m.Close()
		if err := m.HashAt(240, func(hash uint64) { hashes = append(hashes, hash) }); err != nil {
			t.Fatal(err)
		}
		games, os.Args = append(games, g), append(os.Args[:1], m.URL())
	}
	gametest.Press(t, games[0], "ArrowRight")
	gametest.Press(t, games[1], "ArrowLeft")
	for deadline := time.Now().Add(time.Minute); len(hashes) < 2; time.Sleep(time.Millisecond) {
		err := errors.Join(games[0].Step(1), games[1].Step(1))
		if tick := games[0].Engine().Tick(); err == nil && tick%50 == 49 {
			_, err = raster.Screenshot(games[0])
		}
		if err != nil || time.Now().After(deadline) {
			t.Fatal(m.Status(), err)
		}
	}
	if hashes[0] != hashes[1] {
		t.Errorf("the hashes are %x", hashes)
	}
	for _, g := range games {
		var x [2]float32
		for _, id := range entity.With[Basket](g.World()) {
			x[entity.Get[input.Controller](g.World(), id).Player-1] = entity.Get[transform.Transform2d](g.World(), id).Position.X()
		}
		if x != [2]float32{280, -280} {
			t.Errorf("the baskets are at %v", x)
		}
	}
}
