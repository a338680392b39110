package save

import (
	"errors"
	"fmt"
	"io"

	"github.com/diorama/diorama/internal/codec/binary"
)

// A file is a header and then blocks. docs/format.md describes both.
const (
	magic         = "\x89Diorama"
	formatVersion = 2

	aSave      = 'S'
	aRecording = 'R'
	eitherKind = 0 // for a reader that takes both

	headerSize = len(magic) + 3 // the kind and the version
)

func header(kind byte) []byte { return le.AppendUint16(append([]byte(magic), kind), formatVersion) }

// readHeader checks the header of a file, and returns the version of its format.
func readHeader(r io.Reader, kind byte) (version int, err error) {
	var h [headerSize]byte
	n, err := io.ReadFull(r, h[:])
	if n = min(n, len(magic)); string(h[:n]) != magic[:n] {
		return 0, binary.Corrupt("it is not a Diorama file")
	}
	version = int(le.Uint16(h[len(magic)+1:]))
	switch found := h[len(magic)]; {
	case err != nil:
		return 0, cutShort(err)
	case version > formatVersion:
		return 0, fmt.Errorf("%w: it has format %d, and this program reads up to %d", ErrNewer, version, formatVersion)
	case version == 0, found != aSave && found != aRecording:
		return 0, binary.Corrupt("its header is damaged")
	case kind == eitherKind:
	case found != kind && kind == aSave:
		return 0, binary.Mismatch("it is a recording, not a save")
	case found != kind:
		return 0, binary.Mismatch("it is a save, not a recording")
	}
	return version, nil
}

func cutShort(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return ErrTruncated
	}
	return err
}

// readEnd checks that nothing follows the block of a save.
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
