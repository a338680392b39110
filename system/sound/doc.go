// Package sound plays WAV and Ogg Vorbis files by event.
//
// Add [System] to any scene, and then publish [Play], [Stop] and [SetVolume]:
//
//	system.Emit(c, sound.Play{File: "jump.wav"})
//
// Files come from the game's assets, and each is loaded once.
//
// # Devices
//
// A back end reads one mixed stream from [Mixer.Open], and so can a test. While no stream
// is open, files are still loaded and checked, and sounds advance silently as the game ticks.
//
// # Scenes and snapshots
//
// A sound that names a scene pauses and ends with it. Playback is not part of a
// game's state: a restore starts nothing, and ends the sounds that began on a
// later tick than its snapshot's, or whose scene is no longer active.
package sound
