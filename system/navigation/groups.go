package navigation

import (
	"math"
	"slices"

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
	// least minSharers agents, and one for each cellsPerSharer cells of the grid.
	minSharers     = 8
	cellsPerSharer = 8192
	// nudgeCells is how far, in cells, a goal may move and still count as the same one.
	nudgeCells = 4
)

// groups sorts a scene's agents by goal and size, and hands out the flow fields.
type groups struct {
	state *state
	world *entity.World
	// links has the link to each goal's group. It is stale after a restore, and after a restart it has entries that lead nowhere.
	links map[goal]int32
	stale bool
	// tallies has, by the same index as state.Groups, what this tick has learnt of each.
	tallies []tally
	free    int // no group before this index is free
}

type tally struct {
	members, travellers int32
	arrivedArea         float32 // the sum of the squared radii of those that are at the goal
	heir                int32   // the link to a group with a goal nearby that a member has left for
	lost                bool    // the entity that it follows is gone
	crowdGroup          uint16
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
	g.tallies, g.free, g.stale = grow.Resized(g.tallies, len(g.state.Groups)), 0, false
	clear(g.tallies)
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
	grow.To(&g.tallies, g.free)
	s.Groups[g.free], g.links[to] = group{Goal: to, Target: to.Point}, int32(g.free+1)
	return int32(g.free + 1)
}

// isNudge reports whether an agent's plan for one goal is a good start for another. That lets a game move a Goal on every tick.
func (g *groups) isNudge(from, to *goal) bool {
	return from.HasPoint && to.HasPoint && from.Size == to.Size && distance(vec(from.Point), vec(to.Point)) <= nudgeCells*g.state.Grid.CellSize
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

// targetsRest reports whether every entity that is followed is where the last tick saw it.
func (g *groups) targetsRest() bool {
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
		group, t := &s.Groups[i], &g.tallies[i]
		if t.members > 0 {
			at, ok := g.locate(&group.Goal)
			if t.lost, t.crowdGroup = !ok, crowdGroupOf(&group.Goal); ok && group.Goal.Follow != 0 {
				group.Target, group.TargetRadius = at, g.radiusOf(group.Goal.Follow)
			}
		}
		if field := linked(s.Fields, group.Field); field != nil && t.travellers == 0 && (t.members == 0 || group.Goal.HasPoint) {
			if heir := linked(s.Groups, t.heir); heir != nil && heir.Field == 0 {
				heir.Field, field.Group = group.Field, t.heir
			} else {
				s.freeField(group.Field)
			}
			group.Field = 0
		}
		if t.members == 0 && group.Goal.Size != 0 {
			delete(g.links, group.Goal)
			group.Goal, group.Target, group.TargetRadius = goal{}, mgl32.Vec2{}, 0
		}
	}
	for n := len(s.Groups); n > 0 && s.Groups[n-1].Goal.Size == 0; n-- {
		s.Groups = s.Groups[:n-1]
	}
	if cells := s.Grid.Width * s.Grid.Height; cells > 0 {
		for i := range s.Groups {
			if group := &s.Groups[i]; group.Field == 0 && group.Goal.Size > 0 && int(g.tallies[i].travellers) >= max(minSharers, cells/cellsPerSharer) {
				group.Field = s.newField(int32(i + 1))
			}
		}
	}
}

// newField returns the link to a field for a group, or 0 if the scene has too many.
func (s *state) newField(group int32) int32 {
	i := slices.IndexFunc(s.Fields, func(f field) bool { return f.Group == 0 })
	if i < 0 {
		if i = len(s.Fields); i == maxFields {
			return 0
		}
		s.Fields = append(s.Fields, field{})
	}
	s.Fields[i].Group = group
	return int32(i + 1)
}

func (s *state) freeField(link int32) {
	f := linked(s.Fields, link)
	f.Group, f.Age = 0, 0
	if f.Built.clear(); s.Build.Owner == link {
		s.Build.clear()
	}
}

// crowdGroupOf hashes a goal, without its size, for crowd.Member. It is 0 for no goal.
func crowdGroupOf(g *goal) uint16 {
	if !g.exists() {
		return 0
	}
	h := (uint64(g.Follow)*0x9e3779b97f4a7c15 + uint64(math.Float32bits(g.Point[0]))) * 0xbf58476d1ce4e5b9
	h = (h ^ h>>32 + uint64(math.Float32bits(g.Point[1]))) * 0x94d049bb133111eb
	return uint16(h>>48) | 1
}

func distance(a, b crowd.Vec) float32 { return length(a.Sub(b)) }

func length(v crowd.Vec) float32 { return float32(math.Sqrt(float64(v.Dot(v)))) }
