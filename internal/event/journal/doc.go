// Package journal lets listeners outside the simulation hear each event once, although rollback runs a tick many times.
//
// A [Journal] follows one game's ticks. Each outside handler is wrapped by [Listen], which keeps that handler's own record,
// so it sees only the events that were addressed to it. While the journal is off, the wrapper just calls the handler.
//
// # Deduplicated
//
// On a tick's first run the handler is called at once, and a fingerprint of the event is recorded. A rollback marks the
// fingerprints of the ticks that it undoes. An event of the re-run that matches one of those has been heard, and uses it up.
// An event that matches none is new: a deep copy of it is delivered when the re-run is over.
//
// A corrected input shifts what follows from it, so the same shot may come back at another position, with another
// entity ID or in another tick. Matching therefore goes from strict to loose; see [matchLevel].
// A fingerprint that the re-run leaves over can still be matched for a short grace period.
//
// # Confirmed
//
// Every event is copied and queued. A rollback drops the end of the queue, and [Journal.Confirm] delivers its start.
//
// # What is not journalled
//
// An event that is published between ticks, or by an outside listener, happens once anyway, and every listener hears it at once.
package journal
