// Package named carries events between a game's goroutine and all other goroutines. Its [Bus] is
// the implementation of eventbus.Bus: a dispatch.Dispatcher with a queue in each direction.
//
// # Inward
//
// [Post] and [Bus.PublishNamed] put a deep copy of an event in the inbox, which is bounded and never
// blocks. [Bus.Deliver] publishes the waiting events on the game's goroutine. An event that the
// simulation posted is part of the game's state, and [Posted] carries it into snapshots and files.
// Any other event is input, which a restore leaves waiting.
//
// # Outward
//
// [Expose] gives an event type a name. While the type has subscribers by name, a tap on its topic
// copies each event into the outbox. The outbox has one shared queue, which makes the game wait when it
// is full, and a lossy queue for each subscriber that would rather miss events. A queue has a
// goroutine for as long as it holds events. [Bus.Connect] uses both directions to link a program's own bus.
//
// # The library
//
// Events by name pass through asaskevich/EventBus in both directions. That library calls handlers
// under the lock that its Publish and Subscribe take, so a user's handler could deadlock it. The inward
// library bus therefore runs only this package's handlers, and each outward queue has a library bus of
// its own, which only the queue's goroutine uses.
//
// # Unsafe code
//
// The address of an event is always passed together with the schema.Type of that same event.
package named
