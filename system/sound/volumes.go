package sound

import (
	"fmt"
	"slices"

	"github.com/diorama/diorama/system/sound/internal/audio"
)

// volumes are the buses that many voices share. The [voicePool]'s lock guards them and the slice.
type volumes struct {
	master bus
	groups []*group          // the first is for the sounds that have no Group, and its volume is always 1
	byName map[string]*group // only the game's goroutine uses the map
}

func newVolumes() volumes {
	ungrouped := newGroup()
	return volumes{master: bus{volume: audio.Steady(1)}, groups: []*group{ungrouped}, byName: map[string]*group{"": ungrouped}}
}

func newGroup() *group { return &group{bus: bus{volume: audio.Steady(1)}} }

func (v *volumes) advance(frames int) {
	v.master.volume.Advance(frames)
	for _, g := range v.groups {
		g.volume.Advance(frames)
	}
}

// group returns the group with a name. Its volume starts at 1 when it is first named.
func (p *voicePool) group(name string) (*group, error) {
	v := &p.volumes
	if group := v.byName[name]; group != nil {
		return group, nil
	}
	if len(v.byName) > MaxGroups {
		return nil, fmt.Errorf("%w: the group %q is one too many; the limit is %d", ErrInvalid, name, MaxGroups)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	group := newGroup()
	v.groups, v.byName[name] = append(v.groups, group), group
	return group, nil
}

// volume returns the latest volume that was set for a group, or with no name the master's.
func (p *voicePool) volume(name string) float32 {
	p.mu.Lock()
	defer p.mu.Unlock()
	if name == "" {
		return p.volumes.master.volume.Target
	}
	if group := p.volumes.byName[name]; group != nil {
		return group.volume.Target
	}
	return 1
}

// setVolume changes the volume of a group, or the master volume if g is nil. If nothing is being heard, it needs no ramp.
func (p *voicePool) setVolume(g *group, volume, fade float32) {
	p.mu.Lock()
	defer p.mu.Unlock()
	target := &p.volumes.master
	if g != nil {
		target = &g.bus
	}
	heard := slices.ContainsFunc(p.voices, func(v *voice) bool { return v.audible && (g == nil || v.group == g) })
	target.volume.MoveTo(volume, changeFrames(fade, heard))
}
