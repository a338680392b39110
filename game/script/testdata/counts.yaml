# Counting the entities that have some components.
scenes: [{id: desert, systems: [motion]}, {id: cave}]
entities:
- {name: ship, scene: desert, components: {Transform2d: {}, Velocity: {linear: [1, 0]}}}
- {name: kite, scene: desert, components: {Transform3d: {}, Velocity: {linear: [1, 0, 2]}}}
- {name: rock, scene: cave, components: {Transform2d: {}}}
steps:
- expect: {with: [], count: 3}
- expect: {with: [Velocity], count: 2}
- expect: {with: [Transform2d], count: 2}
- expect: {with: [Transform2d, Velocity], count: 1}
- expect: {with: [Transform2d], scene: cave, count: 1}
- expect: {with: [Velocity], scene: cave, count: 0}
- remove: ship
- expect: {with: [Velocity], count: 1}
