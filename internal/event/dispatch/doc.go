// Package dispatch delivers typed events to ordered handlers, synchronously and on one goroutine.
//
// A [Dispatcher] has a [Topic] for each event type. A topic holds [Handler]s, sorted by [Rank].
// A system's handler has an [Owner], which names the system and its scene in a [Failure].
//
// # Aimed events
//
// An event whose first field is an entity's ID can have handlers that are only for certain entities; see [Aim].
// A [Router], which package ecs provides, finds those that match.
//
// # Invariants
//
//   - The dispatcher counts the handlers in progress. While that depth is above zero the world
//     moves no entity between archetypes, so pointers to components stay valid. When the depth returns to zero,
//     [Dispatcher.OnFlush] applies the changes that were deferred.
//   - A handler that is attached during a delivery starts with the next event. One that is
//     detached stops at once.
//   - The first failure is kept, and no handler runs until it is cleared.
//   - Only the game's goroutine may use a dispatcher, except where a comment says otherwise.
//
// # Unsafe code
//
// A handler's func(E) is stored as an unsafe.Pointer, so that lists of handlers need no type
// parameter. That is sound because a topic is found by its event type, and only that topic stores
// and calls the functions of its handlers.
package dispatch
