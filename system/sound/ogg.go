package sound

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"iter"
	"math/bits"
	"slices"
)

// This file reads the Ogg container (RFC 3533). A file is a chain of links, played one after
// another. A link interleaves the pages of one or more streams, and a stream's pages carry its packets.

const (
	oggMagic = "OggS"
	// firstPageMagic starts a stream's first page: the magic, version 0 and the firstPage flag.
	firstPageMagic = oggMagic + "\x00\x02"

	// maxLinks limits the chain of one file, since each link has codebooks to build.
	maxLinks = 256
)

// The offsets of the fields in a page's header.
const flagsAt, granuleAt, serialAt, sequenceAt, checksumAt, segmentsAt, lacingAt = 5, 6, 14, 18, 22, 26, 27

// The flags of a page.
const (
	continuedPage = 1 << iota // it starts with the rest of a packet
	firstPage
	lastPage
)

// oggPage is a page whose checksum is right. Its slices point into the file.
type oggPage struct {
	flags            byte
	granule          int64 // the stream's position in frames after the last packet that ends here, or -1
	serial, sequence uint32
	lacing           []byte // the size of each segment of body; one below 255 ends a packet
	body             []byte
}

// oggReader reads the pages of a file in order.
type oggReader struct {
	file    []byte
	at      int
	scratch []byte
}

// vorbisStreams returns the pages of the first Vorbis stream in each link of a file, whose first page is at start.
// It checks their checksums, so damage anywhere in a long file is found with no decoding, and so with no device.
func vorbisStreams(file []byte, start int) (streams [][]oggPage, err error) {
	for r := (oggReader{file: file, at: start}); ; {
		if len(streams) == maxLinks {
			return nil, fmt.Errorf("it chains too many streams: the limit is %d", maxLinks)
		}
		pages, err := r.link()
		if err != nil {
			return nil, err
		}
		streams = append(streams, pages)
		// Before the next link there may be tags, padding, or the rest of this link's other streams.
		gap := bytes.Index(r.rest(), []byte(firstPageMagic))
		if gap < 0 {
			return streams, nil
		}
		r.at += gap
	}
}

func (r *oggReader) rest() []byte { return r.file[r.at:] }

// link returns the pages of a link's first Vorbis stream, and stops after the last of them.
func (r *oggReader) link() ([]oggPage, error) {
	first, err := r.firstVorbisPage()
	if err != nil {
		return nil, err
	}
	pages := []oggPage{first}
	for r.goesOnAfter(pages[len(pages)-1]) {
		page, err := r.page()
		if err != nil {
			return nil, err
		}
		if page.serial == first.serial {
			pages = append(pages, page)
		}
	}
	return pages, nil
}

// firstVorbisPage reads the first page of each stream in a link, since they all come before any other page.
func (r *oggReader) firstVorbisPage() (oggPage, error) {
	var firsts []oggPage
	for len(firsts) == 0 || hasPrefix(r.rest(), firstPageMagic) {
		page, err := r.page()
		if err != nil {
			return page, err
		}
		firsts = append(firsts, page)
	}
	if i := slices.IndexFunc(firsts, func(p oggPage) bool { return hasPrefix(p.body, identificationMagic) }); i >= 0 {
		return firsts[i], nil
	}
	return oggPage{}, notVorbis(firsts)
}

// goesOnAfter reports whether a stream may have more pages than the latest one read. Some encoders mark
// no page as the last, so a stream also ends at the next link, and at trailing bytes that are not a page.
func (r *oggReader) goesOnAfter(latest oggPage) bool {
	rest, le := r.rest(), binary.LittleEndian
	if latest.flags&lastPage != 0 {
		return false
	}
	if next := bytes.Index(rest, []byte(oggMagic)); next >= 0 {
		return !hasPrefix(rest[next:], firstPageMagic)
	}
	// This is true of a final page whose magic is damaged.
	return len(rest) >= lacingAt && le.Uint32(rest[serialAt:]) == latest.serial && le.Uint32(rest[sequenceAt:]) == latest.sequence+1
}

func (r *oggReader) page() (oggPage, error) {
	rest, bodyAt := r.rest(), lacingAt
	if !hasPrefix(rest, oggMagic) {
		return oggPage{}, fmt.Errorf("it is damaged: no page starts at byte %d", r.at)
	}
	size := bodyAt
	if len(rest) >= lacingAt {
		bodyAt += int(rest[segmentsAt])
		size = bodyAt
		for _, segment := range rest[lacingAt:min(bodyAt, len(rest))] {
			size += int(segment)
		}
	}
	if size > len(rest) {
		return oggPage{}, fmt.Errorf("it is cut short in the page at byte %d", r.at)
	}
	// Ogg's checksum is the usual CRC-32 with every bit order reversed, and no inversions.
	le := binary.LittleEndian
	r.scratch = append(r.scratch[:0], rest[:size]...)
	clear(r.scratch[checksumAt:segmentsAt])
	for i, b := range r.scratch {
		r.scratch[i] = bits.Reverse8(b)
	}
	if bits.Reverse32(^crc32.Update(^uint32(0), crc32.IEEETable, r.scratch)) != le.Uint32(rest[checksumAt:]) {
		return oggPage{}, fmt.Errorf("the page at byte %d has the wrong checksum", r.at)
	}
	r.at += size
	return oggPage{
		flags: rest[flagsAt], granule: int64(le.Uint64(rest[granuleAt:])),
		serial: le.Uint32(rest[serialAt:]), sequence: le.Uint32(rest[sequenceAt:]),
		lacing: rest[lacingAt:bodyAt], body: rest[bodyAt:size],
	}, nil
}

// oggPackets yields the packets of a stream's pages. The last to end on each page comes with
// that page's granule position, and the others with -1. Where pages are missing, as in a
// capture of a broadcast, the packets that they held a part of are left out.
func oggPackets(pages []oggPage) iter.Seq2[[]byte, int64] {
	return func(yield func([]byte, int64) bool) {
		var head []byte // the start of a packet, from earlier pages
		for i, page := range pages {
			if i > 0 && page.sequence > pages[i-1].sequence+1 {
				head = nil
			}
			headless := head == nil && page.flags&continuedPage != 0
			final := len(page.lacing) - 1 // the last segment that ends a packet
			for final >= 0 && page.lacing[final] == 255 {
				final--
			}
			body, size := page.body, 0
			for j, segment := range page.lacing {
				if size += int(segment); segment == 255 {
					continue
				}
				packet, granule := body[:size], int64(-1)
				if head != nil {
					packet = append(head, packet...)
				}
				if j == final {
					granule = page.granule
				}
				if !headless && !yield(packet, granule) {
					return
				}
				body, size, head, headless = body[size:], 0, nil, false
			}
			if !headless {
				head = append(head, body...)
			}
		}
	}
}
