package eventbus

import (
	"github.com/diorama/diorama/internal/codec/schema"
	"github.com/diorama/diorama/internal/event/dispatch"
	"github.com/diorama/diorama/internal/event/named"
)

// Errors of this package, for use with errors.Is.
var (
	// ErrEndless means that events nested past [MaxDepth]. The message names them.
	ErrEndless = dispatch.ErrEndless
	// ErrPanic means that a subscriber panicked. The message has its stack.
	ErrPanic = dispatch.ErrPanic
	// ErrFull means that [MaxPosted] events, or game.MaxCalls functions, are waiting already.
	ErrFull = named.ErrFull
	// ErrUnknown means that no event is exposed under a name.
	ErrUnknown = named.ErrUnknown
	// ErrName means that a name is empty, names another type, or is connected already.
	ErrName = named.ErrName
	// ErrWrongType means that an event, a subscriber or a bus has the wrong type.
	ErrWrongType = named.ErrWrongType
	// ErrEngineEvent means that the event is one that only a game's engine publishes:
	// Began, Computation, Render, Restored, entity.Removed or an event of package scene.
	ErrEngineEvent = named.ErrEngineEvent
	// ErrNotValue means that an event type cannot be copied for another
	// goroutine. It holds a pointer, interface, function or channel that is
	// neither tagged `entity:"shared"` nor covered by a Clone method.
	ErrNotValue = schema.ErrNotValue
	// ErrTooDeep means that an event's slices and maps nest more than 1,000 deep.
	ErrTooDeep = schema.ErrTooDeep
)
