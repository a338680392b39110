package wire

import "fmt"

// Reason is why a hub refused a peer. The numbers are the same in every version of the protocol.
type Reason uint8

// The reasons for a refusal.
const (
	WrongVersion Reason = iota + 1
	WrongBuild
	UnknownRoom
	RoomFull
	OverLimit
	Violation
	Expired
	NoState
	HubClosed
)

var reasonTexts = map[Reason]string{
	WrongVersion: "different protocol version",
	WrongBuild:   "different build",
	UnknownRoom:  "no such room",
	RoomFull:     "the room is full",
	OverLimit:    "over a limit",
	Violation:    "protocol violation",
	Expired:      "too late to rejoin",
	NoState:      "no peer supplied the game's state",
	HubClosed:    "the host or relay has stopped",
}

func (r Reason) Error() string {
	if text, ok := reasonTexts[r]; ok {
		return text
	}
	return fmt.Sprintf("refused for reason %d", uint8(r))
}
