prefabs:
  River: {components: {SoundSource: {file: vbr.mp3, group: ambience, range: 300}}}
scenes:
  - {id: cave, systems: [sound]}
entities:
  - {name: hero, scene: cave, components: {SoundListener: {}}}
  - {name: river, scene: cave, prefab: River}
steps:
  - activate: cave
  - publish: {event: PlaySound, value: {file: short.ogg, entity: river, at: [0, 0], max_copies: 2}}
  - publish: {event: SetPitch, value: {name: short.ogg, pitch: 0.5}}
  - publish: {event: SetPan, value: {name: short.ogg, pan: -1, fade: 0.1}}
  - tick: 1
