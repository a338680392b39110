// Package sound plays WAV, Ogg Vorbis and MP3 files.
//
// Add [System] to a scene. An effect is then an event, and a level's music is a component:
//
//	system.Emit(c, sound.Play{File: "jump.wav"})
//	c.Must(c.Spawn(sound.Source{File: "cave.ogg", Group: "music"}))
//
// [Stop], [SetVolume], [SetPitch] and [SetPan] change what events have played. Each can take its time,
// and none takes less than 5 ms, so nothing clicks. Files come from the game's assets, and each is loaded once.
//
// # Positions
//
// A sound can be at a point or on an entity. It is then quieter the further it is from a [Listener], and is panned to its side.
//
// # Devices
//
// A back end reads one mixed stream from [Mixer.Open], and so can a test. A limiter keeps it within full scale.
// While no stream is open, files are still loaded and checked, and sounds advance silently as the game ticks.
//
// # Scenes and snapshots
//
// Playback is not part of a game's state. The sound of a [Play] that names a scene pauses and ends with that scene.
// A restore ends it if it began on a later tick than the snapshot's, or if its scene is no longer active, and never starts it again.
// A [Source] is part of the state, so its sound follows loads and rewinds.
//
// # Cost
//
// Mixing is done on the device's goroutine, and allocates nothing, except in the decoder of a file
// that is longer than [MaxDecoded]. A sound that is muted or out of range is not decoded or mixed.
// Each tick visits every source of the active scenes, and every sound that has a position.
package sound
