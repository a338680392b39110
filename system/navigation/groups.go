package navigation

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/base/grow"
	"github.com/diorama/diorama/system/navigation/internal/crowd"
	"github.com/diorama/diorama/transform"
)

const (
	// maxFields is the most flow fields that a scene keeps. The agents of any further group get routes.
	maxFields = 16
	// A group gets a flow field once that is cheaper than a search for each agent. It takes at
	// least minFieldAgents agents, and one for each cellsPerFieldAgent cells of the grid.
	minFieldAgents     = 8
	cellsPerFieldAgent = 8192
	// sameDestinationCells is how far, in cells, a goal may move while its agents keep their routes and flow field.
	sameDestinationCells = 4
)

// groups sorts a scene's agents by goal and size, and hands out the flow fields.
type groups struct {
	state *state
	world *entity.World
	level *level
	// links has the link to each goal's group. begin rebuilds it when stale is set, as after a restore, and
	// when state.Groups is empty, as after a restart of the scene.
	links map[goal]int32
	stale bool
	// stats has, by the same index as state.Groups, what this tick has learnt of each.
	stats []groupStats
	free  int // no group before this index is free
}

// groupStats is what one tick has learnt of a group. It is not saved.
type groupStats struct {
	members       int32
	enRoute       int32     // the members that have a goal and are not at it
	arrivedArea   float32   // the sum of the squared radii of those that are at the goal
	arrivedRadii  float32   // the sum of their radii
	arrivedOffset crowd.Vec // the sum of their offsets from the target
	targetMoved   bool      // the entity that it follows has moved since the last tick
	successor     int32     // a link to the group that a member left for when its goal moved a little, which may inherit the flow field
	lost          bool      // the entity that it follows is gone
	crowdGroup    uint16    // see crowdGroupOf
}

// begin starts a tick, in which each agent must then join a group.
func (g *groups) begin() {
	if g.stale || len(g.state.Groups) == 0 {
		clear(g.links)
		for i := range g.state.Groups {
			if goal := g.state.Groups[i].Goal; goal.Size != 0 {
				g.links[goal] = int32(i + 1)
			}
		}
	}
	g.stats, g.free, g.stale = grow.Resized(g.stats, len(g.state.Groups)), 0, false
	clear(g.stats)
}

// join returns the link to a goal's group, which it makes if there is none.
func (g *groups) join(to goal) int32 {
	if link, known := g.links[to]; known {
		return link
	}
	s := g.state
	for g.free < len(s.Groups) && s.Groups[g.free].Goal.Size != 0 {
		g.free++
	}
	grow.To(&s.Groups, g.free)
	grow.To(&g.stats, g.free)
	s.Groups[g.free], g.links[to] = group{Goal: to, Target: to.Point}, int32(g.free+1)
	return int32(g.free + 1)
}

// isSameDestination reports whether an agent's plan for one goal is a good start for another. That lets a game move a Goal on every tick.
func (g *groups) isSameDestination(from, to *goal) bool {
	return from.HasPoint && to.HasPoint && from.Size == to.Size && distance(vec(from.Point), vec(to.Point)) <= sameDestinationCells*g.state.Grid.CellSize
}

// locate returns where a group's goal is. It reports false if that is an entity which is gone.
func (g *groups) locate(goal *goal) (mgl32.Vec2, bool) {
	if goal.Follow == 0 {
		return goal.Point, true
	}
	pose, ok := transform.Global(g.world, goal.Follow)
	p := pose.Position2d()
	return p, ok && inWorld(p[0], p[1])
}

// targetsUnchanged reports whether every followed entity has the position and radius that the last tick saw.
func (g *groups) targetsUnchanged() bool {
	for i := range g.state.Groups {
		if group := &g.state.Groups[i]; group.Goal.Follow != 0 {
			if at, ok := g.locate(&group.Goal); !ok || at != group.Target || g.radiusOf(group.Goal.Follow) != group.TargetRadius {
				return false
			}
		}
	}
	return true
}

// radiusOf returns the radius of an agent, or 0 for any other entity.
func (g *groups) radiusOf(id entity.ID) float32 {
	if agent, _ := entity.Value[Agent](g.world, id); between(agent.Radius, 0, MaxAgentRange) {
		return agent.Radius
	}
	return 0
}

// end finds the groups' targets, frees the groups that are empty, and gives flow fields to those that need one.
func (g *groups) end() {
	s := g.state
	for i := range s.Groups {
		group, t := &s.Groups[i], &g.stats[i]
		if t.members > 0 {
			at, ok := g.locate(&group.Goal)
			if t.lost, t.crowdGroup = !ok, crowdGroupOf(&group.Goal); ok && group.Goal.Follow != 0 {
				t.targetMoved = at != group.Target
				group.Target, group.TargetRadius, group.TargetExtent = at, g.radiusOf(group.Goal.Follow), g.level.extentOf(group.Goal.Follow, at)
			}
		}
		// A group that follows an entity keeps its field even when all have arrived, since the entity may move on.
		if field := linked(s.Fields, group.Field); field != nil && t.enRoute == 0 && (t.members == 0 || group.Goal.HasPoint) {
			if successor := linked(s.Groups, t.successor); successor != nil && successor.Field == 0 {
				successor.Field, field.Group = group.Field, t.successor
			} else {
				s.freeField(group.Field)
			}
			group.Field = 0
		}
		if t.members == 0 && group.Goal.Size != 0 {
			delete(g.links, group.Goal)
			group.Goal, group.Target, group.TargetRadius, group.TargetExtent = goal{}, mgl32.Vec2{}, 0, 0
		}
	}
	for n := len(s.Groups); n > 0 && s.Groups[n-1].Goal.Size == 0; n-- {
		s.Groups = s.Groups[:n-1]
	}
	if cells := s.Grid.Width * s.Grid.Height; cells > 0 {
		for i := range s.Groups {
			if group := &s.Groups[i]; group.Field == 0 && group.Goal.Size > 0 && int(g.stats[i].enRoute) >= max(minFieldAgents, cells/cellsPerFieldAgent) {
				group.Field = s.newField(int32(i + 1))
			}
		}
	}
}

// crowdGroupOf returns the crowd.Member.Group for a goal: a hash of it without its size, or 0 for no goal.
// Two goals whose hashes collide only make their agents queue behind each other instead of stepping aside.
func crowdGroupOf(g *goal) uint16 {
	if !g.exists() {
		return 0
	}
	h := (uint64(g.Follow)*0x9e3779b97f4a7c15 + uint64(math.Float32bits(g.Point[0]))) * 0xbf58476d1ce4e5b9
	h = (h ^ h>>32 + uint64(math.Float32bits(g.Point[1]))) * 0x94d049bb133111eb
	return uint16(h>>48) | 1
}
