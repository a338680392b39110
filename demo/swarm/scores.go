package swarm

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/diorama/diorama/game/settings"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/input"
	"github.com/diorama/diorama/system/ui"
)

// Scored is published for each keeper when the night ends.
type Scored struct{ Player, Kills, Seconds int }

// Score is a line of the high scores.
type Score struct {
	Name           string
	Kills, Seconds int
}

func (s Score) String() string { return fmt.Sprintf("%d slain in %v", s.Kills, clock(s.Seconds)) }

// clock is a number of seconds that prints as minutes and seconds.
type clock int

func (c clock) String() string { return fmt.Sprintf("%d:%02d", int(c/60), int(c%60)) }

// HighScores is the setting that holds the five runs with the most kills, best first.
var HighScores = settings.NewKey("scores", []Score{})

// scoring is the local system that keeps this player's score. It waits until no rollback can undo the night's end.
func scoring() system.System {
	return system.New("scoring", func(c *system.Context) error {
		system.On(c.Simulation(), func(e Scored) {
			if w := c.World(); e.Player == input.Seat(c, 1) {
				best := append(HighScores.Get(w), Score{playerName.Get(w), e.Kills, e.Seconds})
				slices.SortStableFunc(best, func(a, b Score) int { return cmp.Compare(b.Kills, a.Kills) })
				c.Fail(HighScores.Set(w, best[:min(5, len(best))]))
			}
		}, system.Confirmed())
		return nil
	})
}

func scoreTable() ui.Element {
	count := func(c *system.Context) int { return len(HighScores.Get(c.World())) }
	return ui.VirtualList(count, func(c *system.Context, i int) string {
		score := HighScores.Get(c.World())[i]
		return fmt.Sprintf("%d. %s\t%v", i+1, score.Name, score)
	})
}
