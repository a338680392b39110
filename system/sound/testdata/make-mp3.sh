#!/bin/sh
# Makes the MP3 files, with python3 and lame. The tones are those of make.sh.
set -eu
cd "$(dirname "$0")"
encode() { # file, rate, channels, seconds, a sample as an expression of the time t and the channel c, options of lame
	file=$1 rate=$2 channels=$3 seconds=$4 sample=$5
	shift 5
	python3 - <<-END | lame --quiet --resample "$rate" "$@" - "$file"
		import sys, wave, struct
		from math import *
		from random import *
		seed(1)
		samples = [round(32767 * ($sample)) for t in (i / $rate for i in range(round($seconds * $rate))) for c in range($channels)]
		with wave.open(sys.stdout.buffer, "wb") as w:
		    w.setparams(($channels, 2, $rate, len(samples) // $channels, "NONE", ""))
		    w.writeframes(struct.pack("<%dh" % len(samples), *samples))
	END
}
tone='0.5 * sin(2 * pi * (200 + 100 * c) * t)'
encode vbr.mp3 44100 2 0.2 "$tone" -V 2 --add-id3v2 --tt Tone
encode mpeg2.mp3 22050 1 0.2 "$tone" -b 80 -p
encode mpeg25.mp3 11025 1 0.2 "$tone" -V 2
encode long.mp3 48000 2 11 "$tone" -V 7
# Bursts of noise, which are coded as short blocks in mid/side stereo, and what lame's own decoder makes of them.
encode bursts.mp3 22050 2 0.25 '0.2 * sin(2 * pi * 440 * t) + 0.5 * exp(-60 * (t % 0.09)) * uniform(-1, 1)' -b 64 -m f
lame --quiet --decode bursts.mp3 bursts.wav
