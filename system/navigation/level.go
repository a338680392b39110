package navigation

import (
	"errors"
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/base/spatial"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/collision"
	"github.com/diorama/diorama/system/navigation/internal/crowd"
	"github.com/diorama/diorama/system/navigation/internal/raster"
)

// ErrNoSystem means that a scene without the navigation system was asked for its grid.
var ErrNoSystem = errors.New("the scene has no navigation system")

// GridOf returns the grid of a system's scene as it is now, for a [Pathfinder] to search. It is nil if the scene has never had
// a wall, terrain or a [Grid] component. Call it again after each edit, and do not write to it, which fails the game.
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
	given   *singleton[Grid]

	survey      survey
	givenSource givenSource
	raster      raster.Raster

	// The results of refresh.
	grid     Grid        // for searches
	checksum uint64      // of grid, to notice a write by the game
	walls    crowd.Walls // the same cells in one array, for agents to collide with
	uneven   int         // counts the cells that are neither walls nor plain ground
	work     int
}

func newLevel(c *system.Context, s *state) *level {
	l := system.Transient[level](c)
	*l = level{c: c, state: s, config: newSingleton(c, (*Config).Validate), given: newSingleton(c, (*Grid).Validate)}
	l.sources = newSources(c, &l.raster)
	return l
}

// refresh brings the level up to date, and returns the extent that it went by. It writes no game state.
func (l *level) refresh() extent {
	if l.grid.Checksum != l.checksum {
		l.c.Fail(fmt.Errorf("%w: the result of GridOf was written to; edit the scene's walls, or a Grid component, instead", ErrInvalid))
		l.setLayout(l.raster.Layout)
	}
	config, _ := l.config.value()
	l.work = config.Work.Or(DefaultWork)
	if l.sources.refresh(collision.Layers(config.Walls.Or(uint32(collision.AllLayers)))); l.sources.resized {
		l.survey, l.sources.resized = surveyOf(l.sources.all), false
	}
	extent := l.state.Extent.including(l.survey)
	given, isGiven := l.given.value()
	layout := raster.Layout{X: given.Origin[0], Y: given.Origin[1], CellSize: given.CellSize, Width: given.Width, Height: given.Height, Ground: Open}
	if !isGiven {
		var err error
		layout, err = layoutFor(extent, l.survey, config)
		l.c.Fail(err)
	}
	if layout != l.raster.Layout || isGiven != l.walls.Closed {
		l.walls.Closed = isGiven
		l.setLayout(layout)
	}
	if isGiven {
		l.givenSource.update(&given, &l.raster)
	}
	l.raster.Repaint(func(x, y int, old, cost Cost) {
		l.grid.Set(x, y, cost)
		l.uneven += l.unevenness(cost) - l.unevenness(old)
	})
	l.checksum, l.givenSource.grid = l.grid.Checksum, Grid{}
	return extent
}

// setLayout starts the grid afresh, with every cell open.
func (l *level) setLayout(to raster.Layout) {
	l.raster.SetLayout(to)
	l.grid = Grid{Width: to.Width, Height: to.Height, CellSize: to.CellSize, Origin: mgl32.Vec2{to.X, to.Y}}
	l.walls = crowd.Walls{Origin: crowd.Vec{X: to.X, Y: to.Y}, CellSize: to.CellSize, Width: to.Width, Height: to.Height, Costs: l.raster.Costs, Closed: l.walls.Closed}
	l.uneven = l.unevenness(Open) * to.Width * to.Height
	if l.raster.Remove(0); l.walls.Closed {
		l.raster.Set(0, &l.givenSource, l.raster.Area(0).Union(l.raster.Area(to.Blocks()-1)))
	}
}

func (l *level) unevenness(cost Cost) int {
	if cost != Blocked && cost != l.raster.Ground {
		return 1
	}
	return 0
}

// nearestOnGrid returns the nearest point at which an agent is on the grid, whose margin is open ground.
// A grid that the game gives has no such margin, and points are left as they are.
func (l *level) nearestOnGrid(p crowd.Vec, radius float32) crowd.Vec {
	w := &l.walls
	if w.Closed {
		return p
	}
	inset := crowd.Vec{X: radius + w.CellSize, Y: radius + w.CellSize}
	low, high := w.Origin.Add(inset), w.Origin.Add(crowd.Vec{X: float32(w.Width), Y: float32(w.Height)}.Mul(w.CellSize)).Sub(inset)
	return crowd.Vec{X: spatial.Max(low.X, spatial.Min(p.X, high.X)), Y: spatial.Max(low.Y, spatial.Min(p.Y, high.Y))}
}

// singleton reads a component that at most one entity of a scene may have.
type singleton[T any] struct {
	validate func(*T) error
	c        *system.Context
	cache    *system.Cache[holders[T]]
}

type holders[T any] struct {
	ID    []entity.ID
	Value []T `cache:"read"`
}

func newSingleton[T any](c *system.Context, validate func(*T) error) *singleton[T] {
	return &singleton[T]{validate, c, system.NewCache[holders[T]](c)}
}

// value returns the component, or zero and false. It fails the game if there are two, or the one is invalid.
func (s *singleton[T]) value() (value T, found bool) {
	if s.cache.Len() == 0 {
		return value, false
	}
	for batch := range s.cache.Batches() {
		for i, id := range batch.ID {
			if !s.cache.Has(id) { // the running handler has removed it
				continue
			}
			if err := s.validate(&batch.Value[i]); err != nil {
				failEntity(s.c, id, err)
			} else if found {
				failEntity(s.c, id, fmt.Errorf("%w: another entity of the scene has a %T already", ErrInvalid, value))
			} else {
				value, found = batch.Value[i], true
			}
		}
	}
	return value, found
}
