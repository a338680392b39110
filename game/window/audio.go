package window

import (
	"io"
	"runtime"
	"time"

	"github.com/ebitengine/oto/v3"

	"github.com/diorama/diorama/internal/base/audioout"
)

const (
	channels = 2
	// The device and the player each buffer this many sample frames, or 43 ms of sound. It must be a power of two:
	// a page on plain HTTP has no AudioWorklet, and the ScriptProcessorNode that oto then uses takes no other size.
	bufferedFrames = 2048
	bufferedBytes  = bufferedFrames * channels * 4                      // a sample is a float32
	bufferedTime   = bufferedFrames*time.Second/audioout.SampleRate + 1 // rounded up, since oto rounds down to frames
)

// audioOutput plays the game's mixer on the sound device, which it opens when the game first
// makes a sound. If the device is missing or fails, the game goes on in silence. It uses
// oto directly, because Ebitengine's audio package ends the game when there is no device.
type audioOutput struct {
	source   *audioout.Source
	device   *oto.Context
	ready    chan struct{} // closed once the device has opened or failed to; in a browser, after a key or a click
	player   *oto.Player   // nil until the device is ready
	stream   io.Closer     // the mixer's output, which player reads
	disabled bool          // the device has failed or been closed, and is not tried again
}

// update is called each frame, and never blocks. Over successive calls it opens the device,
// starts the player once the device is ready, and then watches for the device to fail.
func (s *audioOutput) update() {
	switch {
	case s.disabled:
	case s.device == nil && (s.source.Used() || runtime.GOOS == "js"): // a browser unlocks audio only on a key or click that follows the opening
		s.open()
	case !s.source.Used():
	case s.player == nil:
		select {
		case <-s.ready:
			s.play()
		default:
		}
	case s.device.Err() != nil:
		s.close()
	}
}

func (s *audioOutput) open() {
	var err error
	defer func() { s.disabled = recover() != nil || err != nil }() // a browser refuses with an exception, which oto lets through as a panic
	s.device, s.ready, err = oto.NewContext(&oto.NewContextOptions{
		SampleRate: audioout.SampleRate, ChannelCount: channels, Format: oto.FormatFloat32LE, BufferSize: bufferedTime,
	})
}

// setPaused suspends or resumes the device. Suspended sounds carry on from where they stopped.
func (s *audioOutput) setPaused(paused bool) {
	if s.player == nil {
		return
	}
	change := s.device.Resume
	if paused {
		change = s.device.Suspend
	}
	if change() != nil {
		s.close()
	}
}

func (s *audioOutput) play() {
	if s.disabled = s.device.Err() != nil; s.disabled {
		return
	}
	stream := s.source.Mixer.Open()
	s.stream, s.player = stream, s.device.NewPlayer(stream)
	s.player.SetBufferSize(bufferedBytes)
	s.player.Play()
}

// close stops the output for good. With its stream closed, the mixer advances by the game's ticks.
func (s *audioOutput) close() {
	if s.player != nil {
		s.player.PauseAndStopReading()
		s.stream.Close()
	}
	s.player, s.disabled = nil, true
}
