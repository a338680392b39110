package sound

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/diorama/diorama/system/sound/internal/audio"
)

// volumes are the gains that many voices share. The [voicePool]'s lock guards the ramps and the slice.
type volumes struct {
	master, ungrouped audio.Ramp // ungrouped is always 1
	groups            []*audio.Ramp
	byName            map[string]*audio.Ramp // only the game's goroutine uses the map
}

func newVolumes() volumes {
	return volumes{master: audio.Steady(1), ungrouped: audio.Steady(1), byName: map[string]*audio.Ramp{}}
}

func (v *volumes) advance(frames int) {
	v.master.Advance(frames)
	for _, group := range v.groups {
		group.Advance(frames)
	}
}

// group returns the volume of a group, which starts at 1 when the group is first named.
func (p *voicePool) group(name string) (*audio.Ramp, error) {
	v := &p.volumes
	if name == "" {
		return &v.ungrouped, nil
	}
	if group := v.byName[name]; group != nil {
		return group, nil
	}
	if len(v.byName) == MaxGroups {
		return nil, fmt.Errorf("%w: the group %q is one too many; the limit is %d", ErrInvalid, name, MaxGroups)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	group := new(audio.Steady(1))
	v.groups, v.byName[name] = append(v.groups, group), group
	return group, nil
}

// volume returns the latest volume that was set for a group, or with no name the master's.
func (p *voicePool) volume(name string) float32 {
	p.mu.Lock()
	defer p.mu.Unlock()
	if name == "" {
		return p.volumes.master.Target
	}
	if group := p.volumes.byName[name]; group != nil {
		return group.Target
	}
	return 1
}

// setVolume changes the volume of a group, or the master volume if group is nil. If nothing is being heard, it needs no ramp.
func (p *voicePool) setVolume(group *audio.Ramp, volume, fade float32) {
	p.mu.Lock()
	defer p.mu.Unlock()
	heard := slices.ContainsFunc(p.voices, func(v *voice) bool { return v.heard && (group == nil || v.group == group) })
	cmp.Or(group, &p.volumes.master).MoveTo(volume, changeFrames(fade, heard))
}
