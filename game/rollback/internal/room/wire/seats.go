package wire

import (
	"iter"
	"math/bits"
)

// Seats is a set of seats. Seat i, which is bit i, is that of player number i+1.
type Seats uint8

// AllSeats holds every seat.
const AllSeats Seats = 1<<MaxPlayers - 1

// Has reports whether a seat is in the set.
func (s Seats) Has(seat int) bool { return s>>seat&1 != 0 }

// Count returns the number of seats in the set.
func (s Seats) Count() int { return bits.OnesCount8(uint8(s)) }

// All yields the seats in rising order.
func (s Seats) All() iter.Seq[int] {
	return func(yield func(int) bool) {
		for left := s; left != 0 && yield(bits.TrailingZeros8(uint8(left))); {
			left &= left - 1
		}
	}
}

// Players returns the seats' player numbers.
func (s Seats) Players() []int {
	var players []int
	for seat := range s.All() {
		players = append(players, seat+1)
	}
	return players
}
