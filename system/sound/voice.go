package sound

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/sound/internal/audio"
	"github.com/diorama/diorama/transform"
)

// rampFrames is the shortest time in which an audible gain changes: 5 ms. A sudden change would be heard as a click.
const rampFrames = SampleRate / 200

// changeFrames returns how long a change takes, given its fade in seconds, and whether anyone can hear it happen.
func changeFrames(fade float32, heard bool) int {
	frames := int(float64(fade)*SampleRate + 0.5)
	if heard {
		return max(frames, rampFrames)
	}
	return frames
}

// request is a sound that the game wants played: a checked [Play] or [Source], with what has been looked up for it.
type request struct {
	Play      // Volume is always set
	clip      *audio.Clip
	group     *group    // its group's volume, which the voicePool's lock guards
	source    entity.ID // the entity with the Source, or 0 for a Play event
	startTick uint64
	paused    bool
	local     bool // a local system played it, so its Scene is a local one
	tentative

	position    mgl32.Vec3
	hasPosition bool
	placement   placement
}

// locate brings the position and the placement up to date. It reports false if the sound's entity is gone, and then keeps the last position.
func (r *request) locate(w *entity.World, heardBy *listeners) (alive bool) {
	at := r.At.Or(mgl32.Vec2{}).Vec3(0)
	if r.Entity == 0 {
		r.position, r.hasPosition, alive = at, r.At.IsSet(), true
	} else if pose, ok := transform.Global(w, r.Entity); ok {
		r.position, r.hasPosition, alive = pose.PointToWorld(at), true, true
	}
	if r.placement = unplaced; r.hasPosition {
		r.placement = heardBy.place(&r.Play, r.position)
	}
	return alive
}

// The controls of a voice. Each is a ramp, so that no change clicks.
const (
	volumeControl = iota
	pitchControl
	panControl
	placedGainControl // these two follow the voice's placement
	placedPanControl
	fadeControl // from 0 to 1 as it fades in, and back as it stops
	gateControl // 0 while it is paused, or its pitch is 0
	controlCount
)

// voice is one playing sound: a player, with the game's settings for it.
// A voice that is stopped stays in the [voicePool] until it has faded out.
type voice struct {
	request
	controls [controlCount]audio.Ramp
	stopped  bool
	audible  bool // it last advanced by being mixed; until then a sudden change cannot click
	isCopy   bool // its file was playing already when it started
	orphaned bool // within syncSources: it is a source's voice, and no source has claimed it
	player   audio.Player
}

// start makes v a new voice for a request.
func (v *voice) start(r *request) {
	*v = voice{player: audio.Player{Clip: r.clip, Loop: r.Loop}}
	v.change(r, 0)
	v.controls[fadeControl] = audio.Steady(0)
	v.move(fadeControl, 1, r.Fade)
}

// continuesAs reports whether the voice can take a request's settings and play on.
func (v *voice) continuesAs(r *request) bool {
	return v.Loop && r.Loop && v.clip == r.clip && v.group == r.group
}

// change gives the voice a request's settings, over a fade. If the voice was fading out, it fades back in.
func (v *voice) change(r *request, fade float32) {
	if v.request = *r; v.stopped {
		v.stopped = false
		v.move(fadeControl, 1, fade)
	}
	v.follow(volumeControl, r.Volume.Or(1), fade)
	v.follow(pitchControl, r.Pitch.Or(1), fade)
	v.follow(panControl, r.Pan, fade)
	v.followPlacement()
	v.updateGate()
}

// move starts a control towards a value, over a fade in seconds.
func (v *voice) move(control int, to, fade float32) {
	v.controls[control].MoveTo(to, changeFrames(fade, v.audible))
}

// follow is move for a value that is given again and again, and so must not cut short a fade towards it.
func (v *voice) follow(control int, to, fade float32) {
	if v.controls[control].Target != to {
		v.move(control, to, fade)
	}
}

func (v *voice) followPlacement() {
	v.follow(placedGainControl, v.placement.gain, 0)
	v.follow(placedPanControl, v.placement.pan, 0)
}

func (v *voice) setVolume(volume, fade float32) {
	v.Volume = optional.Of(volume)
	v.move(volumeControl, volume, fade)
}

func (v *voice) setPitch(pitch, fade float32) {
	v.Pitch = optional.Of(pitch)
	v.move(pitchControl, pitch, fade)
	v.updateGate()
}

func (v *voice) setPan(pan, fade float32) {
	v.Pan = pan
	v.move(panControl, pan, fade)
}

func (v *voice) setPaused(paused bool) {
	v.paused = paused
	v.updateGate()
}

// updateGate closes the gate of a voice that should stand still, and otherwise opens it.
// At a pitch of 0 the player would repeat one sample, which is no sound but takes up headroom.
func (v *voice) updateGate() {
	if v.paused || v.controls[pitchControl] == audio.Steady(0) {
		v.follow(gateControl, 0, 0)
	} else {
		v.follow(gateControl, 1, 0)
	}
}

func (v *voice) standsStill() bool { return v.controls[gateControl] == audio.Steady(0) }

// stop fades the voice out and then ends it. It can shorten an earlier fade, and never lengthens one.
func (v *voice) stop(fade float32) {
	v.stopped = true
	v.move(fadeControl, 0, fade)
}

func (v *voice) finished() bool {
	return v.player.Ended() || v.stopped && (v.controls[fadeControl] == audio.Steady(0) || v.standsStill())
}

// matches reports whether the name in an event picks this voice.
func (v *voice) matches(name string) bool {
	return v.source == 0 && (name == "" || v.Name == name || v.File == name)
}

// gain returns the factor on each channel at this moment.
func (v *voice) gain() audio.Frame {
	gain := float32(1)
	for _, control := range [...]int{volumeControl, placedGainControl, fadeControl, gateControl} {
		gain *= v.controls[control].Value
	}
	pan := audio.Clamp(v.controls[panControl].Value + v.controls[placedPanControl].Value)
	return audio.Frame{Left: gain * min(1, 1-pan), Right: gain * min(1, 1+pan)}
}

// advanceControls moves the controls on by up to a number of frames. It stops where a ramp
// ends, so that each control moves in a straight line, and returns the frames and their mean pitch.
func (v *voice) advanceControls(limit int) (frames int, pitch float32) {
	frames, pitch = limit, v.controls[pitchControl].Value
	for i := range v.controls {
		if left := v.controls[i].FramesLeft; left > 0 {
			frames = min(frames, left)
		}
	}
	for i := range v.controls {
		v.controls[i].Advance(frames)
	}
	v.updateGate()
	return frames, (pitch + v.controls[pitchControl].Value) / 2
}

// mix adds the voice's next frames to out. If its group or the master is muted, it only moves on.
func (v *voice) mix(out []audio.Frame, muted bool) error {
	if !v.audible && !v.standsStill() {
		if v.audible = true; !v.player.AtStart() { // joining in the middle of a wave would click
			v.controls[gateControl] = audio.Steady(0)
			v.updateGate()
		}
	}
	for len(out) > 0 && !v.finished() {
		from, still := v.gain(), v.standsStill()
		frames, pitch := v.advanceControls(len(out))
		switch to := v.gain(); {
		case still:
		case muted || from == audio.Frame{} && to == from: // nobody hears it, so it need not be decoded
			v.player.Skip(frames, pitch)
		default:
			if err := v.player.Mix(out[:frames], pitch, from, to); err != nil {
				return err
			}
		}
		out = out[frames:]
	}
	return nil
}

// skip advances the voice without mixing it.
func (v *voice) skip(frames int) {
	for v.audible = false; frames > 0; {
		still := v.standsStill()
		n, pitch := v.advanceControls(frames)
		if frames -= n; !still {
			v.player.Skip(n, pitch)
		}
	}
}
