package sound

import (
	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system/optional"
)

// A game may keep these events in its state, as in a timer or a component, and recordings hold hashes of that state.
// So a field that is added to a released event is tagged as unhashed, and old recordings still replay.

// Play is the event that starts a sound. A file that is missing or damaged fails the game,
// unless its render.Display has an OnAssetError, as in a window: then the sound is silent.
type Play struct {
	// File is the path of a WAV, Ogg Vorbis or MP3 file among the game's assets.
	File string
	// Name lets other events pick the sound, as its File also does. A new sound replaces one that has the same name.
	// If both loop the same file in the same group, the old one plays on, with the new one's settings.
	Name string
	// Volume scales the samples, up to [MaxVolume]. Left out, it is 1; optional.Of(0) is silence.
	Volume optional.Float
	// Loop repeats it until it is stopped.
	Loop bool
	// Scene is the scene with which it pauses and ends. With none, it outlasts scenes.
	Scene string
	// Timeless lets it play on when the game is restored to a tick before it began. It suits music, and the sound of rewinding.
	Timeless bool

	// Group is any name, such as "music". The group's volume, which [SetVolume] sets, scales that of each of its sounds.
	Group string `entity:"unhashed"`
	// Pitch scales the speed, up to [MaxPitch]: 2 is an octave higher and half as long.
	// Left out, it is 1. At 0 the sound keeps its place, in silence.
	Pitch optional.Float `entity:"unhashed"`
	// Pan is from -1 for the left speaker alone to 1 for the right. It turns the far side down, and leaves the near side as it is.
	Pan float32 `entity:"unhashed"`
	// Fade is the seconds over which it fades in. The sound that it replaces fades out meanwhile, which makes a cross-fade.
	Fade float32 `entity:"unhashed"`
	// MaxCopies is how many sounds of this file may play at once, this one included. Past it, the one that distance
	// makes quietest ends, or else the oldest. With 0 there is no limit but [MaxVoices].
	MaxCopies int `entity:"unhashed"`

	// At is the point in the world from which a [Listener] hears it. With an Entity, it is in that entity's local space.
	At optional.Vec2 `entity:"unhashed"`
	// Entity is an entity that the sound follows. When that is removed, a loop ends, and any other sound finishes where it is.
	// An entity that was removed before the event gives no position, so play the sound first.
	Entity entity.ID `entity:"unhashed"`
	// Range is the distance at which a sound with At or Entity falls silent. Left out, it is [DefaultRange].
	Range optional.Float `entity:"unhashed"`
	// Falloff shapes the loss with distance: the volume is scaled by (1 - distance/Range) to this power.
	// Left out, it is 1, a straight line. Higher values fall faster near the sound, and 0 is full volume throughout the range.
	Falloff optional.Float `entity:"unhashed"`

	// Confirmed has it wait, in an online match, until its tick can no longer be rolled back. It suits a fanfare that
	// must not be played by mistake. The events that stop or change such a sound wait likewise. With no match it changes nothing.
	Confirmed bool `entity:"unhashed"`
}

// Stop is the event that ends the sounds whose Name or File is Name. If that is empty, it ends all sounds.
// Like the events that change a sound, it leaves that of a [Source] alone.
type Stop struct {
	Name string
	// Group, if set, limits it to the sounds of that group.
	Group string `entity:"unhashed"`
	// Fade is the seconds over which they fade out. They finish fading even if their scene ends.
	Fade float32 `entity:"unhashed"`
}

// SetVolume is the event that changes the volume of the sounds whose Name or File is Name,
// or else that of a Group. With neither, it sets the master volume. 0 is silence.
//
// The master's and a group's volume apply to later sounds too, and a load or a rewind leaves them alone.
type SetVolume struct {
	Name   string
	Volume float32
	Group  string `entity:"unhashed"`
	// Fade is the seconds that the change takes.
	Fade float32 `entity:"unhashed"`
}

// SetPitch is the event that changes the pitch of the sounds whose Name or File is Name. If that is empty, it changes all sounds.
type SetPitch struct {
	Name  string
	Pitch float32
	// Fade is the seconds that the change takes.
	Fade float32
}

// SetPan is the event that changes the pan of the sounds whose Name or File is Name. If that is empty, it changes all sounds.
type SetPan struct {
	Name string
	Pan  float32
	// Fade is the seconds that the change takes.
	Fade float32
}
