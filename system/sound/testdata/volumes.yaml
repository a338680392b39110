steps:
  - publish: {event: PlaySound, value: {file: short.ogg, volume: 0}}
  - publish: {event: PlaySound, value: {file: short.ogg}}
  - tick: 1
