package sound

import "github.com/diorama/diorama/system/sound/internal/audio"

// output keeps the mix within full scale, in two stages. The second and later copies of any file are summed on a bus of their own,
// and limited there first. A hundred copies of an effect then weigh no more than one loud one, where
// a single limiter would turn the music down a hundredfold with them.
type output struct {
	copies                     [blockFrames]audio.Frame
	copiesLimiter, mainLimiter audio.Limiter
}

// begin clears a block, and returns the bus for copies, which is as long.
func (o *output) begin(block []audio.Frame) []audio.Frame {
	copies := o.copies[:len(block)]
	clear(block)
	clear(copies)
	return copies
}

// finish adds the bus for copies to the block, and limits the sum.
func (o *output) finish(block []audio.Frame) {
	copies := o.copies[:len(block)]
	o.copiesLimiter.Apply(copies)
	for i, f := range copies {
		block[i].Left += f.Left
		block[i].Right += f.Right
	}
	o.mainLimiter.Apply(block)
}
