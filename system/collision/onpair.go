package collision

import "github.com/diorama/diorama/system"

// OnEntered has handle called when an entity with the components of A begins to overlap one with those of B:
//
//	collision.OnEntered(c, func(e collision.Entered, bullet *Bullet, enemy *Enemy) { ... })
//
// In the event, ID is the entity that has A, and Other the one that has B. A and B are pointers to components, or structs of them, as
// for [system.OnEntity], and both entities must be in the calling system.
//
// All such handlers of one overlap run in system order, whichever way round each names the two. Once a handler has removed either
// entity, the rest do not run, so a bullet that is removed hits once. If each entity fits both A and B, handle is called both ways round.
func OnEntered[A, B any](c *system.Context, handle func(Entered, A, B), opts ...system.Option) {
	onContact(c, handle, opts)
}

// OnExited is [OnEntered] for the end of an overlap. It is not called for an overlap that ends because an entity
// was removed, since that has no components left. To hear of those too, give [Exited] to [system.OnEntity].
func OnExited[A, B any](c *system.Context, handle func(Exited, A, B), opts ...system.Option) {
	onContact(c, handle, opts)
}

// onContact subscribes handle to overlaps. An overlap gives two events, one aimed at each entity. Handlers listen only to the first,
// whose ID has the lower index, so that all of them run in one delivery and so in system order. The entity that has
// A may be either one of that event, so handle is subscribed twice: for (A, B), and for (B, A) with the event turned round.
func onContact[E Entered | Exited, A, B any](c *system.Context, handle func(E, A, B), opts []system.Option) {
	if handle == nil {
		system.OnPair(c, handle, opts...) // which refuses it
		return
	}
	system.OnPair(c, func(e E, a A, b B) {
		if pair := Entered(e); pair.ID.Index() < pair.Other.Index() {
			handle(e, a, b)
		}
	}, opts...)
	system.OnPair(c, func(e E, b B, a A) {
		if pair := Entered(e); pair.ID.Index() < pair.Other.Index() {
			handle(E{pair.Other, pair.ID}, a, b)
		}
	}, opts...)
}
