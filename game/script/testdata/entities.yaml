# Entities in any order, the three ways into a scene, and names that are used again.
tick_rate: 1
scenes:
  - {id: main, systems: [motion, spend]}
entities:
  - {name: café, parent: cart, components: &walker {Transform2d: {}, Velocity: {linear: [1, 0]}}}
  - {name: cart, enter: [main], components: *walker}
  - {name: rider, parent: horse, components: *walker}
  - {name: horse, scene: main, components: *walker}
  - {name: mule, register: {main: [motion]}, components: {<<: *walker, Bag: {coins: [5]}}}
  - {name: cat, components: {Follow: {target: dog}}}
  - {name: dog, components: {Follow: {target: cat}}}
  - {name: empty, parent: cart}
  - {scene: main, components: {Frozen: {}}}
steps:
  - activate: main
  - tick: 1
  - expect: {entity: café, position: [2, 0]}  # entered with its parent
  - expect: {entity: rider, position: [1, 0]} # only carried
  - expect: {entity: empty, position: [1, 0]}
  - expect: {entity: mule, position: [1, 0], components: {Bag: {coins: [5]}}}
  - expect: {entity: cat, components: {Follow: {target: dog}}}
  - expect: {entity: dog, components: {Follow: {target: cat}}}

  - expect: {entity: bird, alive: false}
  - {remove: bird, fails: true}
  - {spawn: {name: bird, register: {main: [motion]}}, fails: true}
  - expect: {entity: bird, alive: false}
  - spawn: {name: bird, enter: [main], components: {Follow: {target: bird}, Bag: {coins: [5]}}}
  - {spawn: {name: bird}, fails: true}
  - tick: 1
  - expect: {entity: bird, components: {Follow: {target: bird}, Bag: {coins: [4]}}}

  - remove: dog
  - expect: {entity: cat, components: {Follow: {target: dog}}}
  - {spawn: {name: flea, parent: dog}, fails: true}
  - spawn: {name: dog, parent: cart}
  - expect: {entity: dog, alive: true, position: [2, 0]}
  - {expect: {entity: cat, components: {Follow: {target: dog}}}, fails: true} # it follows the first dog
