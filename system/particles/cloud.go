package particles

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/internal/base/prefetch"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/transform/fmath"
)

// particle is all that is fixed at a particle's birth. Its place, size and colour follow from that and its age.
type particle struct {
	born        float32 // in seconds from the cloud's epoch
	agingRate   float32 // 1 over its life
	x, y        float32
	vx, vy      float32
	scale       float32 // multiplies its size
	angle, spin float32 // in turns, and turns a second
}

// cloud is the particles of one emitter or burst.
//
// The particles are numbered, and each one's random numbers are a hash of its number and the cloud's seed. So an
// emitter that stands still gives the same picture at a given time, however many frames were drawn before.
type cloud struct {
	seed uint64
	// particles[head:] are those that may be alive, oldest first. Among them may be some that have had a short life.
	particles []particle
	head      int
	epoch     float64 // a recent time of the scene, so that a float32 can hold the times of birth

	time     float64 // the scene's time up to which particles have been born
	emitted  float64 // how many the Rate has made by then, with the fraction that is still to be born
	burstDue bool    // the emitter's Burst is still to be born, at that time
}

// restart empties the cloud, and keeps its memory.
func (c *cloud) restart(seed uint64, time float64, burst bool) {
	*c = cloud{seed: seed, particles: c.particles[:0], epoch: time, time: time, burstDue: burst}
}

// everyCacheLine has the index of a particle in each of the first cache lines of a slice. A small cloud is read
// before the processor has noticed the pattern, so with thousands of clouds most of the time goes in waiting for memory.
var everyCacheLine = func() (indexes [64]int32) {
	for i := range indexes {
		indexes[i] = int32(i * 16 / 9) // a line has 64 bytes, and a particle 36
	}
	return indexes
}()

// advance drops the particles that have died by a time, and adds those that have been born. Pose is the emitter's at that time.
// Each particle is born where the emitter was at its birth, had it kept its velocity, so a trail is even whatever the frame rate.
func (c *cloud) advance(e *Emitter, now float64, pose *render.Affine, velocity mgl32.Vec2) {
	// A screenshot shows the latest tick, which the next frame may lag behind. And in a frame's second view
	// the particles must stay where they are, since the quads of the first have yet to be made from them.
	life, elapsed := float64(e.Life.most()), now-c.time
	if elapsed < 0 || elapsed == 0 && !c.burstDue {
		return
	}
	prefetch.Fetch(c.particles[c.head:], everyCacheLine[:min(len(everyCacheLine), (len(c.particles)-c.head)*9/16)])
	c.dropDead(now)
	born := func(number uint64, age float64) {
		at := *pose
		at.X, at.Y = pose.X-float32(velocity[0]*float32(age)), pose.Y-float32(velocity[1]*float32(age))
		c.add(e, number, now-age, &at)
	}
	if c.burstDue && elapsed < life {
		for i := range e.Burst {
			born(^uint64(i), elapsed)
		}
	}
	if rate := float64(e.Rate); rate > 0 {
		total := c.emitted + float64(rate*elapsed)
		// The loop counts in integers, since adding 1 to a huge float would never end.
		for n, end := fmath.ToInt[int64](math.Ceil(max(c.emitted, total-float64(rate*life)))), fmath.ToInt[int64](math.Ceil(total)); n < end; n++ {
			born(uint64(n), (total-float64(n))/rate)
		}
		c.emitted = total
	}
	c.time, c.burstDue = now, false
}

// maxEpochAge is how old the epoch may get, in seconds. Times of birth are then good to about 30 µs.
const maxEpochAge = 256

func (c *cloud) dropDead(now float64) {
	since := float32(now - c.epoch)
	for ; c.head < len(c.particles); c.head++ {
		if p := &c.particles[c.head]; (since-p.born)*p.agingRate < 1 {
			break
		}
	}
	if c.head > len(c.particles)/2 {
		c.particles, c.head = c.particles[:copy(c.particles, c.particles[c.head:])], 0
	}
	if since > maxEpochAge {
		for i := range c.particles {
			c.particles[i].born -= since
		}
		c.epoch += float64(since)
	}
}

func (c *cloud) empty() bool { return c.head == len(c.particles) }

// add gives birth to the particle with a number, at a time, from an emitter with a pose.
func (c *cloud) add(e *Emitter, number uint64, time float64, pose *render.Affine) {
	random := splitMix(c.seed + number*0xd1342543de82ef95)
	life := e.Life.at(random.float())
	if life < 1e-6 {
		return
	}
	offset := mgl32.Vec2{float32((random.float() - 0.5) * e.Box[0]), float32((random.float() - 0.5) * e.Box[1])}
	if e.Radius > 0 {
		distance := e.Radius
		if !e.Rim {
			distance *= fmath.Sqrt(random.float())
		}
		offset = fmath.AddScaled2(offset, direction(random.float()), distance)
	}
	heading := (e.Direction + float32((random.float()-0.5)*min(e.Spread.Or(2*math.Pi), 2*math.Pi))) / (2 * math.Pi)
	velocity, position := fmath.Mul2(direction(heading), e.Speed.at(random.float())), pose.Apply(offset)
	p := particle{
		born: float32(time - c.epoch), agingRate: 1 / life, x: position[0], y: position[1],
		vx: float32(pose.AX*velocity[0]) + float32(pose.BX*velocity[1]), vy: float32(pose.AY*velocity[0]) + float32(pose.BY*velocity[1]),
		scale: 1 - float32(e.Variation*random.float()),
	}
	if e.Spin != (Range{}) {
		p.angle, p.spin = random.float(), e.Spin.at(random.float())/(2*math.Pi)
	}
	c.particles = append(c.particles, p)
}

// splitMix is the state of a SplitMix64 random number generator.
type splitMix uint64

// float returns a number from 0 up to 1.
func (s *splitMix) float() float32 {
	*s += 0x9e3779b97f4a7c15
	z := uint64(*s)
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return float32(float32(int32(z>>40)) / (1 << 24))
}

// compassPoints is the number of directions that particles can have. Neighbours are 0.09° apart.
const compassPoints = 4096

var compass = func() (points [compassPoints]mgl32.Vec2) {
	for i := range points {
		points[i][1], points[i][0] = fmath.SincosDegrees(float32(i) * (360.0 / compassPoints))
	}
	return points
}()

// direction returns the unit vector at an angle, which is in turns.
func direction(turns float32) mgl32.Vec2 { return compass[compassIndex(turns)] }

// compassIndex rounds an angle in turns to a point of the compass. Adding 1.5 * 2^52 leaves the rounded number
// in the low bits of a float64, which unlike a conversion to an integer gives the same result on every processor.
func compassIndex(turns float32) uint64 {
	return math.Float64bits(float64(float64(turns)*compassPoints)+3<<51) % compassPoints
}
