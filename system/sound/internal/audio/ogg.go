package audio

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"iter"
	"math/bits"
	"slices"
)

// This file reads the Ogg container (RFC 3533; section 6 gives the layout of a page). A file is a chain of links, which are played one after another.
// A link interleaves the pages of one or more logical streams, each with its own serial number.
// A stream's packets are cut into segments of up to 255 bytes, and a page holds up to 255 segments, so a packet can span pages.

const (
	// capturePattern starts every page.
	capturePattern = "OggS"
	// bosMagic starts a stream's first page: the capture pattern, version 0 and bosFlag.
	bosMagic = capturePattern + "\x00\x02"

	// maxLinks limits the chain of one file, since each link has codebooks to build.
	maxLinks = 256
)

// The offsets of the fields in a page's header.
const flagsOffset, granuleOffset, serialOffset, sequenceOffset, checksumOffset, segmentCountOffset, lacingOffset = 5, 6, 14, 18, 22, 26, 27

// The flags of a page.
const (
	continuedFlag = 1 << iota // the page starts with the rest of a packet
	bosFlag                   // beginning of stream
	eosFlag                   // end of stream
)

// oggPage is a page whose checksum is right. Its slices point into the file.
type oggPage struct {
	flags            byte
	granule          int64  // the granule position: the stream's frames up to the last packet that ends on this page, or -1
	serial, sequence uint32 // the number of the stream, and of the page within it
	lacing           []byte // the size of each segment of body; a size below 255 ends a packet
	body             []byte
}

// oggReader reads the pages of a file in order.
type oggReader struct {
	file    []byte
	offset  int
	scratch []byte // for computing checksums
}

// readVorbisStreams returns the pages of the first Vorbis stream in each link of a file, whose first page is at start.
// It checks their checksums, so damage anywhere in a long file is found as it loads, without decoding it.
func readVorbisStreams(file []byte, start int) (streams [][]oggPage, err error) {
	for r := (oggReader{file: file, offset: start}); ; {
		if len(streams) == maxLinks {
			return nil, fmt.Errorf("it chains too many streams: the limit is %d", maxLinks)
		}
		pages, err := r.readLink()
		if err != nil {
			return nil, err
		}
		streams = append(streams, pages)
		// Before the next link there may be tags, padding, or the rest of this link's other streams.
		gap := bytes.Index(r.rest(), []byte(bosMagic))
		if gap < 0 {
			return streams, nil
		}
		r.offset += gap
	}
}

func (r *oggReader) rest() []byte { return r.file[r.offset:] }

// readLink returns the pages of a link's first Vorbis stream, and stops after the last of them.
func (r *oggReader) readLink() ([]oggPage, error) {
	var bosPages []oggPage // the first page of each stream; these come before the link's other pages
	for len(bosPages) == 0 || hasMagic(r.rest(), bosMagic) {
		page, err := r.readPage()
		if err != nil {
			return nil, err
		}
		bosPages = append(bosPages, page)
	}
	i := slices.IndexFunc(bosPages, func(p oggPage) bool { return hasMagic(p.body, identificationMagic) })
	if i < 0 {
		return nil, notVorbisError(bosPages)
	}
	pages := []oggPage{bosPages[i]}
	for r.streamContinues(pages[len(pages)-1]) {
		page, err := r.readPage()
		if err != nil {
			return nil, err
		}
		if page.serial == pages[0].serial {
			pages = append(pages, page)
		}
	}
	return pages, nil
}

// streamContinues reports whether a stream may have more pages after latest. Some encoders never
// set eosFlag, so a stream also ends at the next link, and at trailing bytes that are not a page.
func (r *oggReader) streamContinues(latest oggPage) bool {
	rest := r.rest()
	if latest.flags&eosFlag != 0 {
		return false
	}
	if next := bytes.Index(rest, []byte(capturePattern)); next >= 0 {
		return !hasMagic(rest[next:], bosMagic)
	}
	// No capture pattern follows. If the stream's next page does, with its pattern damaged, let readPage report that.
	return len(rest) >= lacingOffset && le.Uint32(rest[serialOffset:]) == latest.serial && le.Uint32(rest[sequenceOffset:]) == latest.sequence+1
}

// readPage reads the next page, and verifies its checksum.
func (r *oggReader) readPage() (oggPage, error) {
	rest, bodyOffset := r.rest(), lacingOffset
	if !hasMagic(rest, capturePattern) {
		return oggPage{}, fmt.Errorf("it is damaged: no page starts at byte %d", r.offset)
	}
	if len(rest) >= lacingOffset {
		bodyOffset += int(rest[segmentCountOffset])
	}
	size := bodyOffset
	for i := lacingOffset; i < min(bodyOffset, len(rest)); i++ {
		size += int(rest[i])
	}
	if size > len(rest) {
		return oggPage{}, fmt.Errorf("it is cut short in the page at byte %d", r.offset)
	}
	// The checksum covers the page with its own field zeroed. It has the polynomial of IEEE CRC-32, but takes the highest
	// bit first and inverts nothing. Reversing and inverting the bits here lets the fast hash/crc32 compute it.
	r.scratch = append(r.scratch[:0], rest[:size]...)
	clear(r.scratch[checksumOffset:segmentCountOffset])
	for i, b := range r.scratch {
		r.scratch[i] = bits.Reverse8(b)
	}
	if bits.Reverse32(^crc32.Update(^uint32(0), crc32.IEEETable, r.scratch)) != le.Uint32(rest[checksumOffset:]) {
		return oggPage{}, fmt.Errorf("the page at byte %d has the wrong checksum", r.offset)
	}
	r.offset += size
	return oggPage{
		flags: rest[flagsOffset], granule: int64(le.Uint64(rest[granuleOffset:])),
		serial: le.Uint32(rest[serialOffset:]), sequence: le.Uint32(rest[sequenceOffset:]),
		lacing: rest[lacingOffset:bodyOffset], body: rest[bodyOffset:size],
	}, nil
}

// oggPackets yields the packets of a stream's pages. The last packet that ends on a page comes with
// that page's granule position, and the others with -1. If pages are missing, as in a
// capture of a broadcast, the packets that are therefore incomplete are left out.
func oggPackets(pages []oggPage) iter.Seq2[[]byte, int64] {
	return func(yield func([]byte, int64) bool) {
		var partial []byte // the start of an unfinished packet, from earlier pages
		for i, page := range pages {
			if i > 0 && page.sequence > pages[i-1].sequence+1 { // a page is missing
				partial = nil
			}
			startLost := partial == nil && page.flags&continuedFlag != 0 // the first packet here began on a missing page
			lastEnd := len(page.lacing) - 1                              // the last segment that ends a packet
			for lastEnd >= 0 && page.lacing[lastEnd] == 255 {
				lastEnd--
			}
			body, size := page.body, 0
			for j, lacingValue := range page.lacing {
				if size += int(lacingValue); lacingValue == 255 { // the packet goes on in the next segment
					continue
				}
				packet, granule := body[:size], int64(-1)
				if partial != nil {
					packet = append(partial, packet...)
				}
				if j == lastEnd {
					granule = page.granule
				}
				if !startLost && !yield(packet, granule) {
					return
				}
				body, size, partial, startLost = body[size:], 0, nil, false
			}
			if !startLost {
				partial = append(partial, body...)
			}
		}
	}
}
