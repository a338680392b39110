# Velocity takes two or three numbers, on either kind of transform.
tick_rate: 10
scenes:
  - {id: sky, systems: [motion]}
entities:
  - {name: mount, components: {Transform3d: {rotation: [0, 0, 0.70710678, 0.70710678], scale: [2, 2, 2]}}}
  - {name: joint, parent: mount, components: {DrawLayer: 2}}
  - &bird {name: bird, scene: sky, parent: joint, components: {Transform3d: {}, Velocity: {linear: [10, 0, 20]}}}
  - {<<: *bird, name: free, parent: null}
  - {<<: *bird, name: idle, parent: null, scene: null}
  - {name: kite, register: {sky: [motion]}, components: {Transform3d: {position: [0, 0, 3]}, Velocity: {linear: [10, 20]}}}
steps:
  - activate: sky
  - tick: 1
  - expect: {entity: bird, position: [0, 2, 4], layer: 2, components: {Velocity: {linear: [10, 0, 20]}}}
  - expect: {entity: free, position: [1, 0, 2]}
  - expect: {entity: idle, position: [0, 0, 0]}
  - expect: {entity: kite, position: [1, 2, 3]}

  # One replaces the other.
  - set: {entity: free, components: {Velocity: {linear: [0, 10]}}}
  - set: {entity: kite, components: {Velocity: {linear: [0, 0, 10]}}}
  - unset: {entity: bird, component: Velocity}
  - tick: 1
  - expect: {entity: free, position: [1, 1, 2]}
  - expect: {entity: kite, position: [1, 2, 4]}
  - expect: {entity: bird, position: [0, 2, 4], without: [Velocity]}
  - {expect: {entity: kite, without: [Velocity]}, fails: true}
