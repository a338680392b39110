package audio

import "slices"

// concatenate returns a clip that plays the links of an Ogg chain in turn, with no gaps. Most files are a chain of one link.
// If the links' rates differ, it resamples them all.
func concatenate(links []*Clip) *Clip {
	if slices.ContainsFunc(links, func(c *Clip) bool { return c.rate != links[0].rate }) {
		for i, c := range links {
			links[i] = resample(c)
		}
	}
	starts := make([]int64, len(links)+1) // the first frame of each link, and then the total length
	for i, c := range links {
		starts[i+1] = starts[i] + c.length
	}
	return &Clip{links[0].rate, starts[len(links)], func() frameReader {
		var read frameReader
		current := -1 // the link that read belongs to; only one link's decoder is in memory at a time
		return func(at int64, out []Frame) error {
			for len(out) > 0 {
				next, _ := slices.BinarySearch(starts, at+1) // the link after the one that has frame at
				if current != next-1 {
					current, read = next-1, links[next-1].newReader()
				}
				n := min(int64(len(out)), starts[next]-at)
				if err := read(at-starts[current], out[:n]); err != nil {
					return err
				}
				at, out = at+n, out[n:]
			}
			return nil
		}
	}}
}

// resample returns c as a clip at [SampleRate]. Each reader converts through a [Player] at full volume.
func resample(c *Clip) *Clip {
	return &Clip{SampleRate, c.length * SampleRate / int64(c.rate), func() frameReader {
		var p Player
		next := int64(-1) // the frame that p has reached
		return func(at int64, out []Frame) error {
			if at != next { // seek
				p = Player{Clip: c}
				p.Skip(int(at), 1)
			}
			next = at + int64(len(out))
			clear(out)
			return p.Mix(out, 1, Frame{1, 1}, Frame{1, 1})
		}
	}}
}
