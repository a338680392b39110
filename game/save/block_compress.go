package save

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"io"

	"github.com/diorama/diorama/internal/codec/binary"
)

// This file compresses and checksums blocks, the sections of a save or a recording (block.go). A block is written as a
// header, and then its data (the encoded values) and its manifest (their table of contents), compressed together.
// The header is four little-endian uint32s: the compressed size, the sizes of the data and of the manifest, and a checksum.
const (
	blockHeaderSize = 16
	maxManifestSize = 32 << 20
)

// checkSizes returns [ErrLimit] if a block's data and manifest, in bytes before compression, are too large.
func checkSizes(data, manifest uint64) error {
	if manifest > maxManifestSize || data+manifest > MaxSize {
		return fmt.Errorf("%w: it has %d bytes of data and %d of manifest, and the limits are %d MiB in all and %d MiB",
			ErrLimit, data, manifest, MaxSize>>20, maxManifestSize>>20)
	}
	return nil
}

// checksum is the CRC-32 of a block's three sizes and its compressed bytes.
func checksum(sizes, compressed []byte) uint32 {
	return crc32.Update(crc32.ChecksumIEEE(sizes), crc32.IEEETable, compressed)
}

// appendCompressed appends a block's header and compressed bytes to file. It may write to the spare capacity of data.
// The caller has run checkSizes, so every size is near or below MaxSize, and fits in a uint32.
func appendCompressed(file, data, manifest []byte) []byte {
	at := len(file)
	file = append(file, make([]byte, blockHeaderSize)...) // filled in below, once the compressed size is known
	file = codec().compressor.EncodeAll(append(data, manifest...), file)
	h, compressed := file[at:], file[at+blockHeaderSize:]
	le.PutUint32(h[0:], uint32(len(compressed)))
	le.PutUint32(h[4:], uint32(len(data)))
	le.PutUint32(h[8:], uint32(len(manifest)))
	le.PutUint32(h[12:], checksum(h[:12], compressed))
	return file
}

// readCompressed reads and decompresses one block, and reads no byte past its end.
// It checks the sizes before it allocates, and the checksum before it decompresses.
func readCompressed(r io.Reader) (data, manifest []byte, err error) {
	var h [blockHeaderSize]byte
	if _, err := io.ReadFull(r, h[:]); err != nil {
		return nil, nil, asTruncated(err)
	}
	compressedSize, dataSize, manifestSize := uint64(le.Uint32(h[0:])), uint64(le.Uint32(h[4:])), uint64(le.Uint32(h[8:]))
	if err := checkSizes(dataSize, manifestSize); err != nil {
		return nil, nil, err
	}
	size := dataSize + manifestSize
	// Data that does not compress grows by zstd's own headers: under 0.4%, plus a few bytes.
	// This bound is well above that, and keeps a damaged header from making us read gigabytes.
	if compressedSize > size+size/64+1024 {
		return nil, nil, binary.Corrupt("%d bytes do not compress to %d", size, compressedSize)
	}
	// compressedSize is not verified yet, and a damaged file may be far shorter than it claims.
	// So allocate at most 16 MiB in advance, and let the buffer grow as more bytes arrive.
	var compressed bytes.Buffer
	compressed.Grow(int(min(compressedSize, 16<<20)) + bytes.MinRead)
	if _, err := io.CopyN(&compressed, r, int64(compressedSize)); err != nil {
		return nil, nil, asTruncated(err)
	}
	if checksum(h[:12], compressed.Bytes()) != le.Uint32(h[12:]) {
		return nil, nil, binary.Corrupt("its checksum is wrong")
	}
	const slack = 16 // spare capacity that lets zstd use its fast copy loop up to the last byte
	all, err := codec().decompressor.DecodeAll(compressed.Bytes(), make([]byte, 0, size+slack))
	if err != nil {
		return nil, nil, binary.Corrupt("decompressing: %w", err)
	}
	if uint64(len(all)) != size {
		return nil, nil, binary.Corrupt("it has %d bytes in place of %d", len(all), size)
	}
	return all[:dataSize], all[dataSize:], nil
}
