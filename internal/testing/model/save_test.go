package model_test

import (
	"bytes"
	"errors"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/diorama/diorama/game/save"
	"github.com/diorama/diorama/internal/testing/proptest"
)

// Whatever state random play reaches, failed or not, passes the loader's checks and comes back the same.
func TestEveryReachableStateLoads(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		random := drawRNG(t)
		r := newRandomGame(random.Uint64())
		r.savable = true
		for range 4 {
			r.detour(t, random)
			var first, second bytes.Buffer
			want, scenes := r.g.Hash(), r.g.ActiveScenes()
			err := errors.Join(save.Write(&first, r.g, save.SkipLate(), save.EvenIfFailed()), save.Read(bytes.NewReader(first.Bytes()), r.g))
			if err = errors.Join(err, save.Write(&second, r.g)); err != nil {
				t.Fatal(err)
			}
			if r.g.Hash() != want || !slices.Equal(r.g.ActiveScenes(), scenes) || !bytes.Equal(first.Bytes(), second.Bytes()) {
				differences, err := save.DiffSaves(&first, &second)
				t.Fatalf("the load changed the game: %v, %v", differences, err)
			}
			r.play(t, seeds(random, 5))
		}
	})
}
