package synth

import "strings"

// A glide is one note of a sound effect, which slides from one frequency to another.
type glide struct {
	voice    voice
	at, ms   int   // its start and its length, in milliseconds
	from, to int64 // in hertz
}

// Sounds returns the effects and the music by name.
func Sounds() map[string]Sound {
	return map[string]Sound{
		"jump":   mixGlides(40, glide{reed, 0, 90, 260, 660}),
		"land":   mixGlides(35, glide{drum, 0, 40, 130, 70}, glide{breath, 0, 20, 700, 300}),
		"throw":  mixGlides(35, glide{breath, 0, 70, 3200, 700}),
		"hit":    mixGlides(60, glide{rim, 0, 40, 520, 400}, glide{reed, 0, 80, 420, 110}, glide{drum, 0, 70, 190, 90}),
		"hurt":   mixGlides(60, glide{rim, 0, 30, 300, 200}, glide{reed, 0, 60, 620, 400}, glide{reed, 80, 140, 440, 150}),
		"door":   mixGlides(60, glide{rim, 0, 20, 700, 700}, glide{rim, 70, 20, 520, 520}, glide{breath, 110, 180, 250, 500}, glide{breath, 230, 150, 300, 450}, glide{drum, 390, 130, 95, 55}),
		"rewind": mixGlides(35, glide{flute, 0, 60, 500, 1200}, glide{flute, 90, 60, 420, 1000}, glide{flute, 180, 70, 350, 840}),
		"select": arpeggio(30, reed, 35, "A5 D6"),
		"pickup": arpeggio(45, oud, 60, "A4 D5 A5"),
		"gem":    arpeggio(40, bell, 55, "D6 A6 -"),
		"save":   arpeggio(45, bell, 85, "D5 F#5 A5 D6 -"),
		"win":    fanfare(),

		"desert": desert(), "tomb": tomb(), "title": title(),
	}
}

// mixGlides returns an effect made of glides. Its peak is a percentage of full scale.
func mixGlides(peak int64, all ...glide) Sound {
	var s Sound
	for _, k := range all {
		s.mix(k.at, 100, k.voice.play(k.from*hertz, k.to*hertz, k.ms))
	}
	return s.normalized(peak)
}

// arpeggio returns an effect that plays a tune once, with step milliseconds to a note.
func arpeggio(peak int64, v voice, step int, tune string) Sound {
	return Sound{}.perform(peak, step, len(strings.Fields(tune)), track{voice: v, volume: 100, tune: tune})
}

func fanfare() Sound {
	return Sound{}.perform(70, 100, 14,
		track{voice: oud, volume: 80, tune: "D4 F#4 A4 D5 - C5 Eb5 - D5 - - - - -"},
		track{voice: flute, volume: 70, tune: ". . . A5 - G5 Bb5 - A5 - - - - -"},
		track{voice: bell, volume: 40, tune: ". . . . . . . . D5 F#5 A5 D6 - -"},
		track{voice: bass, volume: 70, tune: "D3 - - - - C3 - - D3 - - - - -"})
}
