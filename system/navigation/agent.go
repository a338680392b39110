package navigation

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system/optional"
)

const (
	// MaxAgentRange is the greatest position, goal, speed or radius of an agent.
	MaxAgentRange = 1e9
	// minRadius keeps the square of any distance between two agents a normal float32.
	minRadius = 1e-6
)

// Agent is the component of a circle that walks to a goal, round walls and apart from other agents. The entity
// also needs a Transform2d, whose position the system writes. All distances are in the world, whatever the entity's scale and parent.
//
// An agent is never a wall, even with a solid collider. A motion.Velocity carries it besides its own walk, as a
// knock-back does, and walls stop that too. Any other change of its position is a teleport, after which it
// finds its way afresh. It cannot have a collision.Body or a transform.Ignore.
//
// If a wall appears on an agent, the agent moves to the nearest free place on its own side of the older walls.
// If there is none, it stays in the wall.
//
// An agent that is in several running scenes moves once a tick, among the walls and agents of the first.
type Agent struct {
	// Speed is in units a second. At 0 it stands and keeps its goal.
	Speed float32
	// Radius must be above 0.
	Radius float32

	// Goal is a point to go to. Set it with [Agent.GoTo] or optional.XY. Once there, the agent stays wherever others push it.
	// A goal in or against a wall stands for the nearest place beside it that the agent can reach, as the To of a [PathQuery] does.
	Goal optional.Vec2
	// Follow is an entity with a transform to go to, and to set off after again whenever it leaves. It wins over Goal.
	// If the entity is a wall, such as a building, the agent arrives at the side that it comes from.
	Follow entity.ID
	// StopDistance is how near its centre must come to the goal, with no wall between. It stops sooner if it touches an agent that it follows.
	StopDistance float32

	// Acceleration limits how fast it gains speed and brakes, in units a second squared. Left out, there is no limit.
	// It still turns at once, losing speed as it does, and walls and other agents stop it at once.
	Acceleration optional.Float
	// Weight says who yields: of two agents that overlap, the lighter moves more, and an agent
	// does not queue behind one of less than half its weight. It must be above 0. Left out, it is 1.
	Weight optional.Float
	// Flying makes it ignore walls and terrain, and keep apart only from other flying agents.
	Flying bool

	// Status says how it is getting on. The system writes it.
	Status Status
	// Velocity is how it walked in the last tick, for facing and animation. It leaves out pushes
	// and knock-backs, and is zero while the agent waits. The system writes it.
	Velocity mgl32.Vec2

	// Progress belongs to the system.
	Progress Progress `yaml:"-"`
}

// GoTo sends the agent to a point, instead of after any entity. If the agent has already arrived at that point, but others stopped it
// short or have pushed it away, it sets off again, unless it is within the crowd that rests there.
//
// Calls with one point on consecutive ticks count as one order, so it may be called on every tick.
func (a *Agent) GoTo(point mgl32.Vec2) {
	a.Goal, a.Follow = optional.XY(point.Elem()), 0
	a.Progress.Flags |= ordered
}

// Stop takes away the agent's goal and the entity that it follows.
func (a *Agent) Stop() {
	a.Goal, a.Follow = optional.Vec2{}, 0
	a.Progress.Flags &^= ordered | wasOrdered
}

// Validate returns the [ErrInvalid] with which the agent would fail a game, or nil.
func (a Agent) Validate() error {
	if field, rule := a.invalidField(); field != "" {
		return fmt.Errorf("%w: the Agent's %s must be %s, and at most %g: %+v", ErrInvalid, field, rule, MaxAgentRange, a.settings())
	}
	return nil
}

// invalidField returns the first field that is out of range and its rule, or two empty strings.
func (a *Agent) invalidField() (field, rule string) {
	switch {
	case !between(a.Speed, 0, MaxAgentRange):
		return "Speed", "at least 0"
	case !between(a.Radius, minRadius, MaxAgentRange):
		return "Radius", "above 0"
	case !between(a.StopDistance, 0, MaxAgentRange):
		return "StopDistance", "at least 0"
	case !between(a.Acceleration.Or(0), 0, MaxAgentRange):
		return "Acceleration", "at least 0"
	case !between(a.Weight.Or(1), 1/MaxAgentRange, MaxAgentRange):
		return "Weight", "above 0"
	case !inWorld(a.Goal[0].Or(0), a.Goal[1].Or(0)):
		return "Goal", "finite"
	}
	return "", ""
}

func (a *Agent) settings() string {
	return fmt.Sprintf("speed %v, radius %v, goal %v, stop distance %v, acceleration %v, weight %v", a.Speed, a.Radius, a.Goal, a.StopDistance, a.Acceleration, a.Weight)
}
