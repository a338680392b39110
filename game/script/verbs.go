package script

import (
	"github.com/diorama/diorama/system/ability"
	"github.com/diorama/diorama/system/motion"
)

// verbNames are those of gravity, tweens, abilities and timers.
func verbNames() []Option {
	return []Option{
		Component[motion.Gravity]("Gravity"),
		Component[motion.External]("External"),
		Component[motion.MoveTo]("MoveTo"),
		Component[motion.TurnTo]("TurnTo"),
		Component[motion.ScaleTo]("ScaleTo"),
		Component[motion.MoveTo3d]("MoveTo3d"),
		Component[motion.TurnTo3d]("TurnTo3d"),
		Component[motion.ScaleTo3d]("ScaleTo3d"),
		Component[motion.FadeTo]("FadeTo"),
		Event[motion.TweenEnded]("TweenEnded"),

		System(ability.System),
		Component[ability.Abilities]("Abilities"),
		Component[ability.Lifetime]("Lifetime"),
		Component[ability.Alarm]("Alarm"),
		Event[ability.Trigger]("Trigger"),
		Event[ability.Signal]("Signal"),
		Event[ability.Used]("Used"),
		Event[ability.Refused]("Refused"),
		Event[ability.Ready]("Ready"),
		Event[ability.Expired]("Expired"),
		Event[ability.Rang]("Rang"),
	}
}
