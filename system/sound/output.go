package sound

import "github.com/diorama/diorama/system/sound/internal/audio"

// bus sums some sounds, keeps the sum within full scale, and then applies a volume. The volume
// comes last because the limiter would otherwise undo it in a loud mix, and a player's slider would do nothing.
type bus struct {
	limiter audio.Limiter
	volume  audio.Ramp
}

func (b *bus) muted() bool { return b.volume == audio.Steady(0) }

// finish limits a block and applies the volume, in place. It does not advance the ramp.
func (b *bus) finish(block []audio.Frame) {
	if b.limiter.Apply(block); b.volume == audio.Steady(1) {
		return
	}
	volume := b.volume
	for i := range block {
		volume.Advance(1)
		block[i].Left *= volume.Value
		block[i].Right *= volume.Value
	}
}

// group is the bus of the sounds that have one Group, or none.
type group struct {
	bus
	// The second and later copies of any file are summed apart, and limited there first. A hundred copies of an effect
	// then weigh no more than one loud one, where a single limiter would turn the other sounds down a hundredfold with them.
	copiesLimiter audio.Limiter
	hasVoices     bool // in the block being mixed
}

// output is the memory in which a block is mixed.
type output struct {
	group, copies [blockFrames]audio.Frame
	lastLimiter   audio.Limiter // for a master volume above 1
}

// mix fills out, which is at most blockFrames long, with the sum of the voices.
func (p *voicePool) mix(out []audio.Frame) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, v := range p.voices {
		v.group.hasVoices = true
	}
	clear(out)
	for _, g := range p.volumes.groups {
		if g.hasVoices {
			p.mixGroup(out, g)
		} else {
			g.limiter, g.copiesLimiter = audio.Limiter{}, audio.Limiter{} // they would have recovered in the silence
		}
		g.hasVoices = false
	}
	p.volumes.master.finish(out)
	p.output.lastLimiter.Apply(out)
	p.volumes.advance(len(out))
	p.removeFinished()
}

// mixGroup adds the voices of one group to out. The caller holds the lock.
func (p *voicePool) mixGroup(out []audio.Frame, g *group) {
	sum, copies := p.output.group[:len(out)], p.output.copies[:len(out)]
	clear(sum)
	clear(copies)
	muted := g.muted() || p.volumes.master.muted()
	for _, v := range p.voices {
		if v.group != g {
			continue
		}
		to := sum
		if v.isCopy {
			to = copies
		}
		if err := v.mix(to, muted); err != nil {
			p.failure.Store(&badFile{v.File, formatError(v.File, err)})
		}
	}
	g.copiesLimiter.Apply(copies)
	addFrames(sum, copies)
	g.finish(sum)
	addFrames(out, sum)
}

func addFrames(to, from []audio.Frame) {
	for i, f := range from {
		to[i].Left += f.Left
		to[i].Right += f.Right
	}
}
