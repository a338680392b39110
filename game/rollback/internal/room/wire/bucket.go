package wire

import "time"

// Bucket is a token bucket, which limits a rate. The zero value is full.
type Bucket struct {
	// fullAt is when the bucket will be full again.
	fullAt time.Duration
}

// Take takes n tokens from a bucket that gains perSecond tokens a second and holds those of burst.
// If there are too few, it takes none and returns false.
func (b *Bucket) Take(now time.Duration, n, perSecond int, burst time.Duration) bool {
	fullAt := max(b.fullAt, now) + time.Duration(n)*time.Second/time.Duration(perSecond)
	if fullAt > now+burst {
		return false
	}
	b.fullAt = fullAt
	return true
}
