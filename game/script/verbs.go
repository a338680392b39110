package script

import (
	"github.com/diorama/diorama/system/ability"
	"github.com/diorama/diorama/system/motion"
)

// verbNames are those of gravity, tweens, abilities and timers.
func verbNames() []Option {
	return []Option{
		Event[motion.TweenEnded]("TweenEnded"),

		System(ability.System),
		Event[ability.Trigger]("Trigger"),
		Event[ability.Signal]("Signal"),
		Event[ability.Used]("Used"),
		Event[ability.Refused]("Refused"),
		Event[ability.Ready]("Ready"),
		Event[ability.Expired]("Expired"),
		Event[ability.Rang]("Rang"),
	}
}
