package wire

import (
	"fmt"
	"strings"
	"unicode"
)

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

// Refusal is the hub's last message on a connection. Its layout is the same in every version of the protocol.
type Refusal struct {
	Reason Reason
	// Detail is UTF-8 text for people. It never holds a secret.
	Detail []byte
}

// Refuse returns a refusal with a formatted detail.
func Refuse(reason Reason, format string, args ...any) *Refusal {
	return &Refusal{Reason: reason, Detail: fmt.Appendf(nil, format, args...)}
}

func (m *Refusal) fields(c *coder) {
	c.kind(kindRefusal)
	number(c, &m.Reason, 0, 255)
	c.rest(&m.Detail)
}

// Err returns an error that wraps the reason. A hub is not trusted, so the detail is shortened, and loses any control characters.
func (m *Refusal) Err() error {
	const maxDetail = 2 << 10
	detail := strings.Map(func(r rune) rune {
		if unicode.IsPrint(r) {
			return r
		}
		return unicode.ReplacementChar
	}, string(m.Detail[:min(len(m.Detail), maxDetail)]))
	if detail == "" {
		return m.Reason
	}
	return fmt.Errorf("%w: %s", m.Reason, detail)
}
