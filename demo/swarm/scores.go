package swarm

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/diorama/diorama/game/settings"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/ui"
)

// Score is a line of the high scores, and the event of a run's end.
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

func scoreOf(c *system.Context) Score {
	return Score{playerName.Get(c.World()), runOf(c).Kills, runOf(c).Ticks / 60}
}

func recordScore(c *system.Context) error {
	system.Emit(c, scoreOf(c))
	best := append(HighScores.Get(c.World()), scoreOf(c))
	slices.SortStableFunc(best, func(a, b Score) int { return cmp.Compare(b.Kills, a.Kills) })
	return HighScores.Set(c.World(), best[:min(5, len(best))])
}

func scoreTable() ui.Element {
	count := func(c *system.Context) int { return len(HighScores.Get(c.World())) }
	return ui.VirtualList(count, func(c *system.Context, i int) string {
		score := HighScores.Get(c.World())[i]
		return fmt.Sprintf("%d. %s\t%v", i+1, score.Name, score)
	})
}
