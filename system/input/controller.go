package input

import (
	"fmt"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system"
)

// Controller is the component through which an entity is driven. Systems read
// the embedded [Record], and need not know whether a player or code is behind it.
type Controller struct {
	// Player is the player who drives the entity, from 1. With 0, code drives it, through the methods or Next.
	Player int
	// Record is this tick's input, which [System] writes.
	Record
	// Next is what code asks for. It becomes the Record when [System] next runs,
	// and what is down stays down. Use the methods, or assign a whole record.
	Next Record
	// Tick is the last tick on which an action or axis of Record was not at rest.
	Tick uint64
	// ControlsTick is the last tick on which a control of Record was not at rest.
	ControlsTick uint64 `entity:"unhashed"`
}

// Validate returns the [ErrInvalid] with which the controller would fail a game, or nil.
func (c *Controller) Validate() error { return checkNumber("controller's player", c.Player) }

// Press holds an action down until Release.
func (c *Controller) Press(action string) { c.Set(action, 1) }

// Release lets go of an action. After a Press in the same tick, both edges arrive.
func (c *Controller) Release(action string) { c.Set(action, 0) }

// Set holds an action at a strength, which is clamped to between 0 and 1. NaN is 0.
// An axis follows from its actions: setting one fails the game. Use [Controller.Steer].
func (c *Controller) Set(action string, strength float32) {
	if !(strength > 0) { // negated to include NaN
		strength = 0
	}
	list := &c.Next.Active
	if c.Next.Controls.get(action).Name != "" { // the name is a control's, in a player's record that was assigned to Next
		list = &c.Next.Controls
	}
	list.set(action, min(strength, 1))
}

// Steer sets the two actions of an axis, so that the axis has a value from -1 to 1.
func (c *Controller) Steer(negative, positive string, value float32) {
	c.Set(negative, -value)
	c.Set(positive, value)
}

// beginTick fills Record for a new tick, from the player's record or from Next. If the entity is in
// several scenes, only the first call of a tick does so. A controller at rest is not written to.
func (c *Controller) beginTick(s *State, axes []Axis, tick uint64) error {
	if err := c.Validate(); err != nil {
		return err
	}
	source := &c.Next
	if c.Player > 0 {
		source = &s.Players[c.Player-1]
	}
	if c.ControlsTick != tick && (!c.Controls.empty() || !source.Controls.empty()) {
		c.Controls.copyFrom(&source.Controls)
		c.Next.Controls.clearEdges()
		c.ControlsTick = tick
	}
	if c.Tick == tick || c.Active.empty() && source.Active.empty() {
		return nil
	}
	c.Active.copyFrom(&source.Active)
	c.Next.Active.clearEdges()
	c.Tick = tick
	if c.Player > 0 { // a player's record has its axes already
		return nil
	}
	if a := c.Active.deriveAxes(axes); a != nil {
		return fmt.Errorf("%w: %q is an axis, so it cannot be set; use Steer(%q, %q, value)", ErrInvalid, a.Name, a.Negative, a.Positive)
	}
	return nil
}

// emitEdges emits an [Acted] for each press and release in the record. Handlers may change the controller meanwhile.
func (c *Controller) emitEdges(ctx *system.Context, id entity.ID) {
	for e := range c.Active.all() {
		down := e.wasDown() // presses and releases alternate from this state
		for range int(e.Presses) + int(e.Releases) {
			down = !down
			system.Emit(ctx, Acted{id, e.Name, down})
		}
	}
}
