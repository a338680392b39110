package navigation

import (
	"fmt"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/internal/base/inline"
	"github.com/diorama/diorama/system/navigation/internal/flow"
)

// FlowField says, for every point of a grid, which way leads to the nearest goal. Any number of agents can follow one.
// Fill it with [Pathfinder.BuildFlow]. It stays as it was built when the grid is edited, and takes 12 bytes for each
// cell in range. The zero value has no way from anywhere.
type FlowField struct{ field flow.Field }

// FlowQuery asks for a flow field.
type FlowQuery struct {
	// Goals are points of the world. One in a wall stands for the nearest places beside that wall, on each side. Any other at which
	// the agent does not fit stands for the nearest places where it does, within 8 cells beyond its radius, and is ignored if there are none.
	Goals []mgl32.Vec2
	// Radius is the agents', as in a [PathQuery].
	Radius float32
	// Range is the greatest distance, weighted by the terrain, at which the field has a way. The time and memory of
	// a build follow the area within it. Zero stands for the most, which is 16,000,000 cells.
	Range float32
}

// BuildFlow fills a field, and reuses its memory. The only error is [ErrInvalid], which leaves the field as it was.
func (f *Pathfinder) BuildFlow(field *FlowField, g *Grid, q FlowQuery) error {
	if err := f.prepareGrid(g, q.Radius); err != nil {
		return err
	}
	if !(q.Range >= 0) {
		return fmt.Errorf("%w: Range is %v, and must be 0 or more", ErrInvalid, q.Range)
	}
	for _, goal := range q.Goals {
		if err := checkPoint("one of the Goals", goal); err != nil {
			return err
		}
	}
	if g == nil {
		field.field.SetStraight(q.Goals, q.Range)
		return nil
	}
	f.flow.Begin(&field.field, &f.index.Map, flow.Request{Goals: q.Goals, Radius: q.Radius, Range: q.Range})
	f.flow.Step(math.MaxInt)
	return nil
}

// At returns the unit direction in which to move from p, and the distance to the nearest goal, weighted by the terrain.
// Next to a goal the distance is not weighted, so min(step, distance) stops on it. There both are zero.
// Where there is no way, the direction is zero and the distance is +Inf.
// From inside a wall or off the grid, or from a gap that is too narrow, the way leads straight to the nearest place
// where the agent fits, within 8 cells beyond its radius. It crosses no wall but the one that p is in.
//
// The distance is an estimate, typically within a few percent of the shortest curve's. An agent should move
// less than half a cell between look-ups. Its centre then stays out of walls, but if it nearly fills the cells that it needs,
// its edge may brush a corner by a fifth of a cell. Many goroutines may call At at once.
func (f *FlowField) At(p mgl32.Vec2) (direction mgl32.Vec2, distance float32) {
	return inline.Nested2(func() (mgl32.Vec2, float32) { return f.field.At(p) })
}
