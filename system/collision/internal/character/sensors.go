package character

import (
	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/base/spatial"
	"github.com/diorama/diorama/system/collision/internal/narrowphase"
)

// SensorFinder is [World.FindSolids] for sensors, whose Top it leaves zero. A sensor is tested where it ends the tick,
// so the finder should leave out any that moves farther in the tick than maxMove: that one may have been elsewhere at the time.
type SensorFinder func(to *SolidList, sweep spatial.Sweep, maxMove float64)

// CrossingReporter is told of a sensor that the body was inside during its move. Time is the share of the move's whole distance that the body
// had gone. Entered says that the body came in from outside then; otherwise it was inside already, at the start of a straight part of the move.
type CrossingReporter func(sensor entity.ID, time float64, entered bool)

// CrossSensors reports the sensors along the course of the move that has just ended, some more than once.
// It skips a move that is too short to have passed through a sensor, since the test for overlaps at the end of the tick finds those.
func (c *Controller) CrossSensors(find SensorFinder, report CrossingReporter) {
	passive := c.passiveLeg.by
	stepStart := passive.Len() / (passive.Len() + c.step.Len())
	c.crossLegs([]leg{c.passiveLeg}, passive, spatial.Interval{To: stepStart}, find, report)
	c.crossLegs(c.slider.legs, c.step, spatial.Interval{From: stepStart, To: 1}, find, report)
}

// crossLegs is CrossSensors for one stage of the move: being carried and pushed, or the body's own step. Legs are the straight
// segments that the body really travelled, by is the displacement that it attempted, and times is the stage's fraction of the whole move.
func (c *Controller) crossLegs(legs []leg, by spatial.Vec64, times spatial.Interval, find SensorFinder, report CrossingReporter) {
	if !narrowphase.WorthSweeping(by, c.body.SafeStep) {
		return
	}
	findSlow := func(to *SolidList, sweep spatial.Sweep) { find(to, sweep, max(c.body.SafeStep, by.Len()/4)) }
	start := times.From
	for _, l := range legs {
		duration := float64((times.To - times.From) * (l.by.Len() / by.Len()))
		c.solids.obstacles.search(findSlow, l, 0, func(o *obstacle) (keep bool) {
			if h, enters := c.solids.sweepBody(o, l.from, l.by); enters {
				report(o.ID, start+float64(h.time*duration), true)
				return false
			}
			// sweepBody does not count an obstacle that the leg starts inside. Down to twice the
			// tolerance the two only touch, so at such a depth the leg must also go farther in.
			if distance, away := o.signedDistance(l.from); distance < -2*c.body.tolerance || distance < -c.body.tolerance && goesInto(l.by, away) {
				report(o.ID, start, false)
			}
			return false
		})
		start += duration
	}
}
