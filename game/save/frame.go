package save

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io"
)

// A frame is a block as it lies in the file: a header, and then the block's data and manifest, compressed together.
// The header is four little-endian uint32s: the compressed size, the sizes of the data and of the manifest, and a checksum.
const (
	frameHeaderSize = 16
	maxManifestSize = 32 << 20
)

var le = binary.LittleEndian

func checkSizes(data, manifest uint64) error {
	if manifest > maxManifestSize || data+manifest > MaxSize {
		return fmt.Errorf("%w: it has %d bytes of data and %d of manifest, and the limits are %d MiB in all and %d MiB",
			ErrLimit, data, manifest, MaxSize>>20, maxManifestSize>>20)
	}
	return nil
}

// checksum is the CRC-32 of a frame's three sizes and its compressed bytes.
func checksum(sizes, compressed []byte) uint32 {
	return crc32.Update(crc32.ChecksumIEEE(sizes), crc32.IEEETable, compressed)
}

// appendFrame appends the frame of one block to file. It may write to the spare capacity of data.
func (c blockCodec) appendFrame(file, data, manifest []byte) []byte {
	at := len(file)
	file = c.compressor.EncodeAll(append(data, manifest...), append(file, make([]byte, frameHeaderSize)...))
	h, compressed := file[at:], file[at+frameHeaderSize:]
	le.PutUint32(h[0:], uint32(len(compressed)))
	le.PutUint32(h[4:], uint32(len(data)))
	le.PutUint32(h[8:], uint32(len(manifest)))
	le.PutUint32(h[12:], checksum(h[:12], compressed))
	return file
}

// readFrame reads one frame, and not a byte more. It checks the sizes before it allocates, and the checksum before it decompresses.
func (c blockCodec) readFrame(r io.Reader) (data, manifest []byte, err error) {
	var h [frameHeaderSize]byte
	if _, err := io.ReadFull(r, h[:]); err != nil {
		return nil, nil, asTruncated(err)
	}
	compressedSize, dataSize, manifestSize := uint64(le.Uint32(h[0:])), uint64(le.Uint32(h[4:])), uint64(le.Uint32(h[8:]))
	if err := checkSizes(dataSize, manifestSize); err != nil {
		return nil, nil, err
	}
	size := dataSize + manifestSize
	if compressedSize > size+size/64+1024 {
		return nil, nil, fmt.Errorf("%w: %d bytes do not compress to %d", ErrCorrupt, size, compressedSize)
	}
	var compressed bytes.Buffer // it grows with what arrives, not with what the header claims
	compressed.Grow(int(min(compressedSize, 16<<20)) + bytes.MinRead)
	if _, err := io.CopyN(&compressed, r, int64(compressedSize)); err != nil {
		return nil, nil, asTruncated(err)
	}
	if checksum(h[:12], compressed.Bytes()) != le.Uint32(h[12:]) {
		return nil, nil, fmt.Errorf("%w: its checksum is wrong", ErrCorrupt)
	}
	const slack = 16 // spare capacity that lets zstd use its fast copy loop up to the last byte
	all, err := c.decompressor.DecodeAll(compressed.Bytes(), make([]byte, 0, size+slack))
	if err != nil {
		return nil, nil, fmt.Errorf("%w: decompressing: %w", ErrCorrupt, err)
	}
	if uint64(len(all)) != size {
		return nil, nil, fmt.Errorf("%w: it has %d bytes in place of %d", ErrCorrupt, len(all), size)
	}
	return all[:dataSize], all[dataSize:], nil
}
