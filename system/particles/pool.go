package particles

import "github.com/diorama/diorama/system"

// cloudPool makes the clouds of one scene, and keeps those that have ended for reuse.
type cloudPool struct {
	c     *system.Context
	spare []*drawnCloud
}

// A cloud is kept only while there are fewer than maxSpare, and if it has room for at most maxSpareParticles.
const (
	maxSpare          = 1024
	maxSpareParticles = 1024
)

// tickStart returns the scene's time at the start of its latest tick, from which frames interpolate.
func tickStart(c *system.Context) float64 {
	return float64(max(c.Ticks(), 1)-1) / float64(c.TickRate())
}

// get returns an empty cloud that starts in the latest tick. Burst says that its emitter's Burst is to be born.
func (p *cloudPool) get(seed uint64, burst bool) (c *drawnCloud) {
	if last := len(p.spare) - 1; last >= 0 {
		c, p.spare = p.spare[last], p.spare[:last]
		*c = drawnCloud{cloud: c.cloud, sizes: c.sizes, colors: c.colors, drawAlone: c.drawAlone}
	} else {
		c = new(drawnCloud)
	}
	c.restart(seed*0x9e3779b97f4a7c15, tickStart(p.c), burst)
	return c
}

func (p *cloudPool) put(c *drawnCloud) {
	if len(p.spare) < maxSpare && cap(c.particles) <= maxSpareParticles {
		p.spare = append(p.spare, c)
	}
}
