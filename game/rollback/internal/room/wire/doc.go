// Package wire is the protocol between a hub and its clients: the messages, and the data structures that both ends need.
//
// # Encoding
//
// A message is one message or datagram of package transport. Its first byte is its kind, and its fields follow with no tags.
// A number is a uvarint, as in encoding/binary. An offset is a signed varint, added to a stated base. Flags are one byte,
// with the first in bit 0. Bytes are a length and the data. A list takes the rest of the message. A value that is out
// of range, or a byte too many, is a [Violation].
//
//	 0 Refusal       hub     reason, UTF-8 text to the end
//	 1 Hello         client  "diorama", version, code[16], token[16], build bytes, tick rate, local players,
//	                         flags (create, rejoin, has state), confirmed tick; with create: players, players to wait for
//	 2 Welcome       hub     seats, capacity, flags (resumed, started), base tick, largest state, timeout and rejoin time in ns
//	 3 Packet        both    see below
//	 4 Ready         client  earliest first tick, lead in ticks
//	 5 SpanChange    hub     list of (seat, start tick, end tick or Open)
//	 6 Goodbye       client
//	 7 Hash          client  tick, hash
//	 8 Desync        hub     tick, the other peer's seats
//	 9 Request       hub     transfer, tick, flags (exact)
//	10 Offer         both    transfer, tick, size
//	11 Chunk         both    transfer, bytes
//	12 ChunkAck      both    transfer, bytes received
//	13 Cancel        hub     transfer
//
// Every version of the protocol keeps the Refusal, and the Hello as far as its version. So any hub can tell any client
// that their versions differ.
//
// # Packets
//
// Only a Packet may be a datagram. Its fields are:
//
//	confirmed tick
//	SpanChange messages that the hub has sent
//	flags (has stamp, has clock)
//	stamp    two bytes, little-endian: milliseconds
//	clock    offset from 8*confirmed: eighths of a tick
//	seats    for each one, an offset from 2*confirmed: 2*(last tick received), plus 1 if there is a gap
//	list of segments: seat, offset from confirmed of the tick before the first, bytes of runs
//
// A run is the number 2n+1 for n ticks of empty input, or the number 2n and n bytes for one tick with data.
//
// A playing client sends 20 packets a second, and the hub forwards each one's new inputs at once. A segment repeats the
// inputs of the packets before it, so a lost packet costs no round trip. A receiver drops a segment that would leave
// a gap, and says so; the sender then goes back to the last acknowledged tick. See [Sender].
//
// # Confirming a tick
//
// The hub's confirmed tick is the newest that it has every present player's input for, and it puts each join and leave
// after that tick. Joins and leaves travel reliably, so a datagram can overtake them. A packet therefore says how many
// were sent before it, and a client ignores the confirmed tick of a packet until it has had that many. The client's
// own confirmed tick is the hub's, or the newest for which all inputs have arrived if that is older.
//
// # Joining
//
//	joiner              hub               donor
//	Hello           ->
//	                <-  Welcome, Base = the hub's confirmed tick
//	                <-  the spans and the inputs after Base, and Packets from now on
//	                    Request       ->
//	                <-  Offer         <-  Offer of a confirmed tick from Base on
//	                <-  Chunk         <-  Chunk
//	ChunkAck        ->  ChunkAck      ->
//	Ready           ->
//	                <-  SpanChange  ->
//
// The hub stores no state, and keeps inputs only until every peer has confirmed them. A peer that rejoins says which tick
// it has confirmed. If the hub still has the inputs after that tick, the Welcome says resumed, and no state is sent.
//
// # Clocks
//
// The hub returns a client's stamp, plus the time for which it held it, which gives the client its round trip. A client
// reports its tick plus half a round trip, so the hub knows each peer's tick at one instant, whatever their delays.
// The hub sends each peer the mean of the others, and the peer adds half a round trip again.
package wire
