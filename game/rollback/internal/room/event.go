package room

// Phase is where a client stands in its room.
type Phase uint8

// A joiner goes through the phases up to Playing in order. The creator skips Loading, and a spectator stays in Watching.
const (
	// Connecting is before the hub's answer, at first and after a dropped connection.
	// After a drop, Confirmed and Input keep answering from what had arrived.
	Connecting Phase = iota
	// Loading waits for a [StateLoaded] event. Confirmed and Input mean nothing meanwhile, so do not run ticks.
	// A client stays in Loading through a dropped connection.
	Loading
	// Watching receives the players' inputs and holds up nobody. A peer with local players calls [Client.Ready] once it
	// has caught up. A peer whose seats were ended by the hub, or by a dropped connection, is back here.
	Watching
	// AwaitingSeat follows Ready, until the hub gives a start tick: a round trip later, or when enough players are ready.
	AwaitingSeat
	// Playing follows a [Seated] event. The room now waits for this peer's [Client.Submit].
	Playing
	// Closed is final. [Client.Err] says why.
	Closed
)

// Input is what is known of one player at one tick.
//
// A player's stream has Joined at its first tick, which may have Data, and Left, without Data, at the tick after its last.
// Joined and Left are never both set.
type Input struct {
	Joined, Left bool
	// Data is empty if the input has not arrived, which is the prediction.
	// It is valid until the next call of Poll, Submit or Release. Do not change it.
	Data []byte
}

// Event is one of [Seated], [StateWanted], [StateLoaded], [Desync] and [DesyncState].
type Event interface{ event() }

// Seated says that the local players' streams start, afresh, at Tick. It comes after each [Client.Ready].
// For a match in progress, Tick is a little past the other peers' present, so that there is time to get there.
type Seated struct{ Tick uint64 }

// StateWanted asks for the game's state. Answer with [Client.SendState], now or after later polls.
// If the answer takes longer than the hub's timeout, the hub asks another peer, and a late answer is ignored.
type StateWanted struct {
	Request uint64
	// Tick is the oldest tick that will do: any confirmed tick from Tick on. [Client.Confirmed] has reached it.
	Tick uint64
	// Exact is set after a desync. Only the state at Tick, whose hash this peer reported, will do.
	Exact bool
}

// StateLoaded brings another peer's state after Tick was run. It ends the Loading phase.
// Tick is confirmed, and [Client.Input] answers for every later tick. The receiver owns State, which is untrusted.
type StateLoaded struct {
	Tick  uint64
	State []byte
}

// Desync says that this peer's hash at Tick differs from that of a peer with players. A spectator's wrong hash is
// reported only to the spectator. It comes at most once on a connection, and the room plays on.
// Exactly one [DesyncState] follows, unless the client closes. Keep polling until then, and a little longer
// if [Client.Sending], so that the other peer gets this one's state too.
type Desync struct {
	Tick uint64
	// OtherPlayers are the numbers of the players on the other peer.
	OtherPlayers []int
}

// DesyncState brings the other peer's state at the tick of a [Desync]. State is nil if that peer did not supply it.
type DesyncState struct {
	Tick  uint64
	State []byte
}

func (Seated) event()      {}
func (StateWanted) event() {}
func (StateLoaded) event() {}
func (Desync) event()      {}
func (DesyncState) event() {}
