# Sounds are asked for by event, and a file that is missing fails the game.
scenes:
  - {id: cave, systems: [sound]}
steps:
  - publish: {event: SetVolume, value: {volume: 0.5}}
  - publish: {event: StopSound, value: {name: music}}
  - tick: 1
  - expect: {event: SetVolume, count: 1}
  - publish: {event: PlaySound, value: {file: gone.wav, loop: true, scene: cave}}
  - {tick: 1, fails: true}
