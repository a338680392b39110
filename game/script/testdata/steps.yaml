# Each step, and what the game refuses of it.
tick_rate: 10
scenes:
  - {id: desert, systems: [motion]}
  - {id: cave, systems: [motion]}
entities:
  - {name: ship, scene: desert, components: {Transform2d: {position: [10, 0], rotation: 90, scale: [2, 2]}, DrawLayer: 1, Velocity: {linear: [10, 0]}}}
  - {name: gun, parent: ship, components: {Transform2d: {position: [1, 0]}}}
  - {name: crate, components: {Transform2d: {position: [20, 4]}}}
steps:
  - expect: {entity: gun, position: [10, 2, 0], matrix: [[0, -2, 0, 10], [2, 0, 0, 2], [0, 0, 1, 0]]}
  - expect: {active: []}
  - activate: desert
  - tick: 10
  - expect: {entity: gun, position: [20, 2], layer: 1}

  - attach: {entity: crate, parent: ship, keep: world}
  - expect: {entity: crate, parent: ship, position: [20, 4], components: {Transform2d: {position: [2, 0], rotation: 270, scale: [0.5, 0.5]}}}
  - attach: {entity: crate}
  - expect: {entity: crate, parent: null, position: [2, 0]}
  - attach: {entity: crate, parent: ship, keep: local}
  - attach: {entity: crate, parent: null, keep: world}
  - expect: {entity: crate, parent: null, position: [20, 4]}

  - set: {entity: ship, components: {Transform2d: {position: [0, 0]}, Life: {max_points: 3}}}
  - expect: {entity: gun, position: [1, 0]}
  - {set: {entity: ship, components: {Life: {maxPoints: 9}, Transform3d: {}}}, fails: true}
  - expect: {entity: ship, components: {Life: {points: 0, MaxPoints: 3}}, without: [Transform3d]}
  - set: {entity: gun, components: {Ignore: {layer: true}}}
  - expect: {entity: gun, layer: 0}
  - unset: {entity: ship, component: Velocity}
  - tick: 1
  - expect: {entity: ship, position: [0, 0], without: [Velocity]}
  - set: {entity: ship, components: {Velocity: {linear: [10, 0]}}}
  - frame: 250ms
  - expect: {entity: ship, position: [2, 0]}

  - deregister: {scene: desert, system: motion, entity: ship}
  - tick: 1
  - expect: {entity: ship, position: [2, 0]}
  - register: {scene: desert, system: motion, entity: ship}
  - tick: 1
  - expect: {entity: ship, position: [3, 0]}

  - push: cave
  - expect: {active: [cave, desert]}
  - pop
  - {pop: , fails: true}
  - deactivate: desert
  - expect: {active: []}

  - freeze: crate
  - expect: {entity: crate, components: {Frozen: }}
  - remove: crate
  - {remove: crate, fails: true}
  - {attach: {entity: gun, parent: crate}, fails: true}
  - {remove: nobody, fails: true}
  - {activate: nowhere, fails: true}
  - {register: {scene: desert, system: nothing, entity: ship}, fails: true}
  - {register: {scene: nowhere, system: motion, entity: ship}, fails: true}
  - {publish: {event: Nothing}, fails: true}
  - {expect: {entity: gun, position: [9, 9]}, fails: true}
  - {tick: 1, fails: false}
