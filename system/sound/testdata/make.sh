#!/bin/sh
# Makes the Ogg files, with sox, vorbis-tools and flac: 200 Hz on the left and 300 Hz on the right, at half of full scale.
# It does not make empty-codebook.ogg, empty-last-page.ogg or late-start.ogg, which are valid files of unusual forms.
set -eu
cd "$(dirname "$0")"
tone() { # file, rate, channels, seconds
	sox -V1 -R -r "$2" -c "$3" -n -b 16 -t wav - synth "$4" sine 200 sine 300 vol 0.5 | oggenc -Q -q 4 --serial 1 -o "$1" -
}
tone short.ogg 44100 2 0.25
tone mono.ogg 32000 1 0.25
tone long.ogg 48000 2 11
sox -R -r 8000 -c 1 -n -b 16 -t raw - synth 0.01 sine 200 |
	flac -s -f --ogg --serial-number=1 --no-padding --force-raw-format --endian=little --sign=signed --channels=1 --bps=16 --sample-rate=8000 -o flac.ogg -
