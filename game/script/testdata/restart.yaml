# A restart makes a scene's listed entities anew, whoever asks for it. An activation does not.
scenes:
  - {id: level, systems: [spend]}
  - {id: control, systems: [rules]}
entities:
  - {name: coin, scene: level, parent: chest, components: {Follow: {target: chest}}}
  - {name: chest, scene: level, components: {Transform2d: {position: [5, 0]}, Bag: {coins: [9]}}}
  - {name: hero, parent: chest, components: {Transform2d: {position: [1, 0]}}}
  - {name: hat, scene: level, parent: hero}
steps:
  - remove: coin
  - restart: level
  - expect: {entity: coin, parent: chest, components: {Follow: {target: chest}}}
  - expect: {entity: hero, parent: null, position: [6, 0]}
  - expect: {entity: hat, parent: hero}

  - remove: coin
  - activate: level
  - expect: {entity: coin, alive: false}
  - spawn: {name: gem, scene: level}
  - tick: 2
  - expect: {entity: chest, components: {Bag: {coins: [7]}}}

  - activate: control
  - remove: hero
  - publish: {event: Restart, value: {scene: level}}
  - tick: 1
  - expect: {entity: chest, components: {Bag: {coins: [9]}}}
  - expect: {entity: coin, alive: true}
  - expect: {entity: gem, alive: false}
  - expect: {entity: hat, parent: null}
