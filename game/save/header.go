package save

import (
	stdbinary "encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/diorama/diorama/internal/codec/binary"
)

// A save or a recording is a header and then blocks, which are its compressed sections (block.go). The header is the
// magic bytes, one byte for the kind of file, and the version of the format as a uint16. docs/format.md describes the rest.
const (
	magic         = "\x89Diorama"
	formatVersion = 2

	saveFile      = 'S'
	recordingFile = 'R'
	anyFile       = 0 // not in files: it tells readHeader to accept both kinds

	headerSize = len(magic) + 3 // one byte of kind and two of version
)

var le = stdbinary.LittleEndian

// header returns the first bytes of a new file of the given kind.
func header(kind byte) []byte { return le.AppendUint16(append([]byte(magic), kind), formatVersion) }

// readHeader checks that r begins with the header of the wanted kind of file, and returns the version of its format.
func readHeader(r io.Reader, kind byte) (version int, err error) {
	var h [headerSize]byte
	n, err := io.ReadFull(r, h[:])
	if n = min(n, len(magic)); string(h[:n]) != magic[:n] { // checked first, so that a short foreign file is not called truncated
		return 0, binary.Corrupt("it is not a Diorama file")
	}
	version = int(le.Uint16(h[len(magic)+1:]))
	switch found := h[len(magic)]; {
	case err != nil:
		return 0, asTruncated(err)
	case version > formatVersion:
		return 0, fmt.Errorf("%w: it has format %d, and this program reads up to %d", ErrNewer, version, formatVersion)
	case version == 0, found != saveFile && found != recordingFile:
		return 0, binary.Corrupt("its header is damaged")
	case found == recordingFile && kind == saveFile:
		return 0, binary.Mismatch("it is a recording, not a save")
	case found == saveFile && kind == recordingFile:
		return 0, binary.Mismatch("it is a save, not a recording")
	}
	return version, nil
}

// asTruncated turns an early end of input into [ErrTruncated].
func asTruncated(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return ErrTruncated
	}
	return err
}

// readEnd checks that r, from which a save has been read, has no bytes left.
func readEnd(r io.Reader) error {
	_, err := io.ReadFull(r, make([]byte, 1))
	if errors.Is(err, io.EOF) {
		return nil
	}
	if err == nil {
		return binary.Corrupt("something follows its end")
	}
	return err
}
