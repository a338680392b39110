package synth

// SwarmSounds returns the effects and the music of Swarm by name.
func SwarmSounds() map[string]Sound {
	return map[string]Sound{
		"ember":  mixGlides(28, glide{reed, 0, 50, 900, 380}, glide{breath, 0, 30, 3000, 1500}),
		"squash": mixGlides(40, glide{rim, 0, 20, 420, 260}, glide{drum, 0, 40, 330, 120}),
		"blast":  mixGlides(70, glide{drum, 0, 220, 110, 38}, glide{breath, 0, 260, 1400, 200}, glide{rim, 0, 30, 200, 120}),
		"toll":   mixGlides(55, glide{bell, 0, 420, 220, 220}, glide{bell, 0, 300, 523, 523}, glide{bass, 0, 380, 110, 110}),
		"spark":  arpeggio(26, bell, 30, "E6 A6"),
		"level":  arpeggio(50, bell, 70, "A4 C5 E5 A5 C6 E6 -"),
		"dusk":   arpeggio(60, oud, 170, "E4 C4 B3 G#3 A3 - -"),
		"night":  night(),
	}
}

// night is a chase in A minor, over a running bass.
func night() Sound {
	return loop(115, 128,
		track{bell, 62, 3, `
			A5 - - . E5 - A5 - C6 - B5 - A5 - E5 -    | F5 - - . C5 - F5 - A5 - G5 - F5 - C5 -  |
			D5 - - . F5 - A5 - D6 - C6 - A5 - F5 -    | E5 - - . G#5 - B5 - - - A5 - G#5 - E5 - |
			. . . . . . . . A5 . C6 . E6 - - -        | . . . . . . . . A5 . C6 . F6 - - -      |
			D6 - C6 - A5 - F5 - D5 - F5 - A5 - D6 -   | B5 - - - G#5 - - - E5 - - - . . . .`},
		track{oud, 34, 0, `
			A3 E4 C4 E4 A3 E4 C4 E4 A3 E4 C4 E4 A4 E4 C4 E4 | A3 F4 C4 F4 A3 F4 C4 F4 A3 F4 C4 F4 A4 F4 C4 F4 |
			A3 F4 D4 F4 A3 F4 D4 F4 A3 F4 D4 F4 A4 F4 D4 F4 | G#3 E4 B3 E4 G#3 E4 B3 E4 G#3 E4 B3 E4 G#4 E4 D4 B3`},
		track{bass, 66, 0, `
			A2 - . A2 . . A2 . A2 - . A2 . . G2 . | F2 - . F2 . . F2 . F2 - . F2 . . E2 . |
			D2 - . D2 . . D2 . D2 - . D2 . . F2 . | E2 - . E2 . . E2 . E2 - . E2 . . G#2 .`},
		track{drum, 62, 0, "A1 . . ."},
		track{rim, 30, 0, ". . . . E5 . . . . . . . E5 . . . | . . . . E5 . . . . . . . E5 . E5 E5"},
	)
}
