package navigation

import (
	"errors"
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/collision"
	"github.com/diorama/diorama/system/navigation/internal/crowd"
	"github.com/diorama/diorama/system/navigation/internal/raster"
)

// ErrNoSystem means that a scene without the navigation system was asked for its grid.
var ErrNoSystem = errors.New("the scene has no navigation system")

// GridOf returns the grid of a system's scene as it is now, for a [Pathfinder] to search. It is nil if the scene has never had
// a wall, terrain or a [Grid] component, and paths are then straight.
// Call it again after each edit, and do not write to it, which fails the game.
//
// Like a cache, it does not see what the running handler has spawned. Like a collision query, it sees each wall
// where its GlobalTransform puts it. It fails the game with [ErrNoSystem] in a scene without the system.
func GridOf(c *system.Context) *Grid {
	l := system.Transient[level](c)
	if l.sources == nil {
		c.Fail(ErrNoSystem)
		return nil
	}
	l.sources.recheckUnpropagated()
	if l.refresh(); l.grid.Width == 0 {
		return nil
	}
	return &l.grid
}

// level is a scene's walls and terrain as its components have them now. It is a cache: all of it
// follows from the components and the saved [extent].
type level struct {
	c       *system.Context
	state   *state
	sources *sources
	config  *singleton[Config]
	custom  *singleton[Grid] // the scene's Grid component, which replaces the automatic layout

	summary      sourceSummary
	customSource customGridSource
	raster       raster.Raster

	// The results of refresh.
	grid         Grid        // for searches
	checksum     uint64      // of grid, to notice a write by the game
	walls        crowd.Walls // the same cells in one array, for agents to collide with
	terrainCells int         // counts the cells that are neither walls nor plain ground; at 0, a clear straight line is the cheapest way
	work         int         // the Config's Work
}

func newLevel(c *system.Context, s *state) *level {
	l := system.Transient[level](c)
	*l = level{c: c, state: s, config: newSingleton(c, (*Config).Validate), custom: newSingleton(c, (*Grid).Validate)}
	l.sources = newSources(c, &l.raster)
	return l
}

// refresh brings the level up to date. It returns the saved extent, grown to hold the present walls, for
// the tick to save. It writes no game state itself, so that calling GridOf does not change a game.
func (l *level) refresh() extent {
	if l.grid.Checksum != l.checksum {
		l.c.Fail(fmt.Errorf("%w: the result of GridOf was written to; edit the scene's walls, or a Grid component, instead", ErrInvalid))
		l.setLayout(l.raster.Layout)
	}
	config, _ := l.config.value()
	l.work = config.Work.Or(DefaultWork)
	if l.sources.refresh(collision.Layers(config.Walls.Or(uint32(collision.AllLayers)))); l.sources.resized {
		l.summary, l.sources.resized = summarize(l.sources.all), false
	}
	extent := l.state.Extent.including(l.summary)
	custom, isCustom := l.custom.value()
	layout := raster.Layout{X: custom.Origin[0], Y: custom.Origin[1], CellSize: custom.CellSize, Width: custom.Width, Height: custom.Height, Ground: Open}
	if !isCustom {
		var err error
		layout, err = layoutFor(extent, l.summary, config)
		l.c.Fail(err)
	}
	if layout != l.raster.Layout || isCustom != l.walls.Closed {
		l.walls.Closed = isCustom
		l.setLayout(layout)
	}
	if isCustom {
		l.customSource.update(&custom, &l.raster)
	}
	l.raster.Repaint(func(x, y int, old, cost Cost) {
		l.grid.Set(x, y, cost)
		l.terrainCells += l.terrainCount(cost) - l.terrainCount(old)
	})
	l.checksum, l.customSource.grid = l.grid.Checksum, Grid{}
	return extent
}

// setLayout starts the grid afresh, with every cell open.
func (l *level) setLayout(to raster.Layout) {
	l.raster.SetLayout(to)
	l.grid = Grid{Width: to.Width, Height: to.Height, CellSize: to.CellSize, Origin: mgl32.Vec2{to.X, to.Y}}
	l.walls = crowd.Walls{Origin: crowd.Vec{X: to.X, Y: to.Y}, CellSize: to.CellSize, Width: to.Width, Height: to.Height, Costs: l.raster.Costs, Closed: l.walls.Closed}
	l.terrainCells = l.terrainCount(Open) * to.Width * to.Height
	if l.raster.Remove(0); l.walls.Closed {
		l.raster.Set(0, &l.customSource, l.raster.Area(0).Union(l.raster.Area(to.Blocks()-1)))
	}
}

// terrainCount returns what a cell of some cost adds to terrainCells.
func (l *level) terrainCount(cost Cost) int {
	if cost != Blocked && cost != l.raster.Ground {
		return 1
	}
	return 0
}
