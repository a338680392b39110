package sound

import "slices"

// chained returns a clip that plays several in turn, with no gaps. If their rates differ, it has the rate of the mix.
func chained(links []*clip) *clip {
	if len(links) == 1 {
		return links[0]
	}
	if slices.ContainsFunc(links, func(c *clip) bool { return c.rate != links[0].rate }) {
		for i, c := range links {
			links[i] = resampled(c)
		}
	}
	starts := make([]int64, len(links)+1) // the first frame of each link, and then the length
	for i, c := range links {
		starts[i+1] = starts[i] + c.frames
	}
	return &clip{links[0].rate, starts[len(links)], func() source {
		var read source
		opened := -1 // the link that read belongs to; only one link's decoder is in memory at a time
		return func(at int64, out []frame) error {
			for len(out) > 0 {
				next, _ := slices.BinarySearch(starts, at+1)
				if opened != next-1 {
					opened, read = next-1, links[next-1].open()
				}
				n := min(int64(len(out)), starts[next]-at)
				if err := read(at-starts[opened], out[:n]); err != nil {
					return err
				}
				at, out = at+n, out[n:]
			}
			return nil
		}
	}}
}

// resampled returns a clip at the rate of the mix. A voice at full volume does the converting.
func resampled(c *clip) *clip {
	return &clip{SampleRate, c.frames * SampleRate / int64(c.rate), func() source {
		var v voice
		next := int64(-1) // the frame that v has reached
		return func(at int64, out []frame) error {
			if at != next {
				v = voice{clip: c, gain: ramp{target: 1}}
				v.skip(int(at))
			}
			next = at + int64(len(out))
			clear(out)
			return v.mix(out)
		}
	}}
}
