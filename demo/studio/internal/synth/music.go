package synth

import "strings"

// A track is a tune for one voice. It has a word for each step: a note, "-" to hold the note, or "." to rest. Bar lines are ignored.
type track struct {
	voice  voice
	volume int64 // a percentage
	echo   int   // the steps until a note is heard again, more faintly; 0 for never
	tune   string
}

// addTrack mixes in a track, repeated to fill the given number of steps. A step lasts step milliseconds.
func (s *Sound) addTrack(p track, step, steps int) {
	words := strings.Fields(strings.ReplaceAll(p.tune, "|", " "))
	if steps%len(words) != 0 {
		panic("synth: this tune does not fill its piece: " + p.tune)
	}
	for i, word := range words {
		if word == "-" || word == "." {
			continue
		}
		length := 1
		for i+length < len(words) && words[i+length] == "-" {
			length++
		}
		played := p.voice.play(note(word), note(word), length*step)
		for at := i; at < steps; at += len(words) {
			s.mix(at*step, p.volume, played)
			if p.echo > 0 {
				s.mix((at+p.echo)*step, p.volume/4, played)
			}
		}
	}
}

// perform mixes in the tracks as addTrack does, and then scales the sound so that its peak is a percentage of full scale.
func (s Sound) perform(peak int64, step, steps int, tracks ...track) Sound {
	for _, p := range tracks {
		s.addTrack(p, step, steps)
	}
	return s.normalized(peak)
}

// loop returns a piece of music that repeats without a seam.
func loop(step, steps int, tracks ...track) Sound {
	return Sound{Samples: make([]int64, samples(step*steps)), Loop: true}.perform(90, step, steps, tracks...)
}

// The three pieces are in the Hijaz scale on D: D, Eb, F#, G, A, Bb, C.

// desert is a dance. The lute states the tune, and the flute answers it.
func desert() Sound {
	return loop(140, 128,
		track{oud, 80, 3, `
			D4 - - Eb4 F#4 - G4 - A4 - - - A4 Bb4 A4 G4 | F#4 - G4 - A4 - G4 F#4 Eb4 - F#4 Eb4 D4 - - - |
			G4 - - A4 Bb4 - C5 - D5 - - - C5 Bb4 A4 G4  | A4 - Bb4 A4 G4 - F#4 - G4 F#4 Eb4 F#4 D4 - - - |
			. . D4 . . . A4 . . . F#4 . . . A4 .        | . . C4 . . . G4 . . . Eb4 . . . G4 .           |
			. . D4 . . . G4 . . . Bb3 . . . G4 .        | . . C4 . . . Eb4 . . . D4 - . A3 Bb3 C4`},
		track{flute, 62, 3, strings.Repeat(". ", 64) + `
			D5 - - - - - Eb5 D5 F#5 - - - Eb5 - D5 -    | Eb5 - - D5 C5 - - - G5 - F#5 - Eb5 - C5 -      |
			D5 - - C5 Bb4 - - - C5 - Bb4 A4 G4 - Bb4 -  | A4 - G4 - F#4 G4 Eb4 - D4 - - - - - . .`},
		track{bass, 62, 0, `
			D2 - - D3 . . A2 - D2 - - . A2 - D3 .       | D2 - - D3 . . A2 - C2 - - . D2 - A2 .          |
			G2 - - G2 . . D3 - G2 - - . Bb2 - G2 .      | C2 - - C3 . . G2 - Eb2 - - . D2 - A2 .         |
			D2 - - D3 . . A2 - D2 - - . A2 - D3 .       | C2 - - C3 . . G2 - C2 - - . Eb2 - G2 .         |
			G2 - - G2 . . D3 - G2 - - . Bb2 - G2 .      | C2 - - C3 . . Eb2 - D2 - - . A2 - D2 .`},
		track{drum, 60, 0, "D2 . . . . . . . D2 . . . . . . . | D2 . . . . . . . D2 . D2 . . . . ."},
		track{rim, 42, 0, ". . D5 . . . D5 . . . . . D5 . . ."},
		track{rim, 18, 0, ". . . . A5 A5 . . . . A5 A5 . . A5 . | . . . . A5 A5 . . . . . A5 . A5 A5 A5"},
	)
}

// tomb is slow and hollow, over a heartbeat.
func tomb() Sound {
	return loop(250, 64,
		track{bell, 70, 3, `
			D5 - - Eb5 D5 - A4 - | Bb4 - - - A4 - - - | C5 - - D5 Eb5 - C5 - | D5 - - - - - . . |
			G5 - - F#5 Eb5 - D5 - | Eb5 - - - C5 - - - | Bb4 - A4 - G4 - Eb4 - | F#4 - - - D4 - - -`},
		track{oud, 28, 3, `
			. D3 A3 . . . . . | . D3 G3 . . . F#3 . | . C3 G3 . . . . . | . D3 A3 . . Eb4 D4 A3 |
			. Eb3 Bb3 . . . . . | . C3 G3 . . . Eb3 . | . D3 G3 . . . . . | . D3 A3 . . Bb3 A3 F#3`},
		track{drone, 34, 0, `
			D2 - - - - - - - | G2 - - - D2 - - - | C2 - - - - - - - | D2 - - - - - - - |
			Eb2 - - - - - - - | C2 - - - - - - - | G2 - - - C2 - - - | D2 - - - - - - -`},
		track{drum, 45, 0, "D2 A1 . . . . . ."},
		track{rim, 14, 3, ". . . . A5 . . . | . . . . A5 . D6 ."},
	)
}

// title is a broad song in threes, over a rippling lute.
func title() Sound {
	return loop(260, 48,
		track{flute, 70, 2, `
			A4 - - D5 - Eb5 | F#5 - - - Eb5 D5 | G5 - - F#5 - Eb5 | D5 - - - - . |
			Bb4 - - D5 - G5 | Eb5 - - - D5 C5  | Bb4 - A4 G4 - Bb4 | A4 - - - - .`},
		track{oud, 42, 0, `
			D3 A3 D4 F#4 D4 A3 | D3 A3 D4 A4 F#4 D4 | C3 G3 C4 Eb4 C4 G3 | D3 A3 D4 F#4 D4 A3 |
			G3 Bb3 D4 G4 D4 Bb3 | C3 G3 C4 G4 Eb4 C4 | Eb3 G3 Bb3 Eb4 Bb3 G3 | D3 A3 D4 F#4 Eb4 D4`},
		track{bass, 55, 0, `
			D2 - - - - - | D2 - - A2 - - | C2 - - - - - | D2 - - A2 - - | G2 - - - - - | C2 - - - - - | Eb2 - - - - - | D2 - - A2 - -`},
		track{drum, 42, 0, "D2 . . . . . | D2 . . . . D2"},
		track{rim, 20, 0, ". . A5 D5 . A5 | . . A5 D5 A5 ."},
	)
}
