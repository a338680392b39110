package audio

import (
	"bytes"
	"fmt"
	"io"

	"github.com/hajimehoshi/go-mp3"
)

// mp3Reader decodes a stream for one [Player]. Its read method is a [frameReader].
type mp3Reader struct {
	stream     *mp3Stream
	firstFrame int64 // the decoded frame with which the clip starts

	decoder *mp3.Decoder // nil until the first read
	input   bytes.Buffer // what the decoder reads; it holds one packet at a time
	samples []byte       // what packet next-1 decoded to
	next    int          // the index of the packet that the decoder expects next
}

// decodedFrameSize is the size of a frame of the decoder's output, which is 16-bit stereo even for a mono file.
const decodedFrameSize = 4

func (r *mp3Reader) read(at int64, out []Frame) (err error) {
	defer recoverAs(errMalformedMP3, &err)
	perPacket := int64(r.stream.first.frames())
	for at += r.firstFrame; len(out) > 0; {
		if err := r.decodePacket(int(at / perPacket)); err != nil {
			return fmt.Errorf("%w: %w", errMalformedMP3, err)
		}
		n := min(len(out), int(perPacket-at%perPacket))
		convertWAV(out[:n], r.samples[at%perPacket*decodedFrameSize:], decodedFrameSize, 2, readPCM16)
		at, out = at+int64(n), out[n:]
	}
	return nil
}

// decodePacket makes samples hold the frames of packet i. They depend on the two packets before, through the overlap of blocks
// and the synthesis filter, so after a seek those are decoded too, following a silent one that fills the reservoir.
func (r *mp3Reader) decodePacket(i int) error {
	const primingPackets = 3
	if r.decoder == nil || r.next != i && r.next != i+1 {
		if err := r.decode(i-primingPackets, true); err != nil {
			return err
		}
	}
	for r.next <= i {
		if err := r.decode(r.next, false); err != nil {
			return err
		}
	}
	return nil
}

// decode passes one packet through the decoder. Its arguments are those of [mp3Stream.appendPacket].
func (r *mp3Reader) decode(i int, silent bool) (err error) {
	r.input.Write(r.stream.appendPacket(r.input.AvailableBuffer(), i, silent))
	if r.decoder == nil {
		if r.decoder, err = mp3.NewDecoder(&r.input); err != nil { // it decodes the first packet at once
			return err
		}
		r.samples = make([]byte, r.stream.first.frames()*decodedFrameSize)
	}
	r.next = i + 1
	_, err = io.ReadFull(r.decoder, r.samples)
	r.input.Reset()
	return err
}
