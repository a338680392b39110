package window

import (
	"io"
	"runtime"
	"time"

	"github.com/ebitengine/oto/v3"

	"github.com/diorama/diorama/system/sound"
)

const (
	channels = 2
	// Both the device and the player hold this much sound, which delays it by 43 ms. It must be a power of two:
	// a page on plain HTTP has no AudioWorklet, and the ScriptProcessorNode that oto then uses takes no other size.
	bufferedFrames = 2048
	bufferedBytes  = bufferedFrames * channels * 4
	buffered       = bufferedFrames*time.Second/sound.SampleRate + 1 // rounded up, since oto rounds down to frames
)

// speaker plays a mixer on the sound device, from the first time that the game
// makes a sound. It goes straight to oto, because Ebitengine's audio package
// ends the game when there is no device.
type speaker struct {
	mixer  *sound.Mixer
	device *oto.Context
	ready  chan struct{} // closed once the device has opened or failed to; in a browser, after a key or a click
	player *oto.Player
	stream io.Closer
	silent bool // for good
}

// update takes the next step towards playing, and never waits.
func (s *speaker) update() {
	switch {
	case s.silent:
	case s.device == nil && (s.mixer.Used() || runtime.GOOS == "js"): // a browser's device must be there to hear the first key
		s.open()
	case !s.mixer.Used():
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

func (s *speaker) open() {
	var err error
	defer func() { s.silent = recover() != nil || err != nil }() // a browser refuses with an exception, which oto lets through as a panic
	s.device, s.ready, err = oto.NewContext(&oto.NewContextOptions{
		SampleRate: sound.SampleRate, ChannelCount: channels, Format: oto.FormatFloat32LE, BufferSize: buffered,
	})
}

// setPaused stops the device, so that sounds keep their places, or starts it again.
func (s *speaker) setPaused(paused bool) {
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

func (s *speaker) play() {
	if s.silent = s.device.Err() != nil; s.silent {
		return
	}
	stream := s.mixer.Open()
	s.stream, s.player = stream, s.device.NewPlayer(stream)
	s.player.SetBufferSize(bufferedBytes)
	s.player.Play()
}

// close leaves the mixer to advance by the game's ticks.
func (s *speaker) close() {
	if s.player != nil {
		s.player.PauseAndStopReading()
		s.stream.Close()
	}
	s.player, s.silent = nil, true
}
