# A player walks into a pyramid and out again, a unit each tick.
tick_rate: 10
scenes:
  - {id: desert, systems: [motion, health, door]}
  - {id: tomb, systems: [motion, health, door]}

entities:
  # The game owns the player, who therefore outlives any scene.
  - name: player
    uuid: 5d1a0a3e-7c1b-4f6e-9b52-0d6c3a8e4f17
    enter: [desert]
    components:
      Transform2d: {}
      DrawLayer: 2
      Velocity: {linear: [10, 0]}
      Health: {current: 100, max: 100}
  - name: torch
    parent: player
    components: {Transform2d: {position: [0.5, 1]}, DrawLayer: 0.5}

  - name: pyramid
    scene: desert
    components: {Transform2d: {position: [30, 0], scale: [10, 10]}}
  - name: pyramid door
    scene: desert
    parent: pyramid
    components:
      Transform2d: {position: [-1, 0]} # in the pyramid's space: 20 in the world
      Door: {reach: 0.5, to: tomb, exit: [2, 0]}
  - name: cactus
    scene: desert
    components: {Transform2d: {position: [8, 0]}, Hazard: {reach: 0.5, damage: 15}}
  - name: tumbleweed
    scene: desert
    components: {Transform2d: {position: [0, 5]}, Velocity: {linear: [-5, 0], angular: 90}}

  - name: tomb door
    scene: tomb
    components: {Transform2d: {}, Door: {reach: 0.5, to: desert, exit: [18, 0]}}
  - name: scorpion
    scene: tomb
    components: {Transform2d: {position: [6, 0]}, Hazard: {reach: 0.5, damage: 20}}

steps:
  - say: A player with a torch sets out across the desert, towards a pyramid.
  - activate: desert
  - tick: 19
  - expect: {entity: pyramid door, position: [20, 0]}
  - expect: {entity: player, position: [19, 0], components: {Health: {current: 85}}}
  - expect: {entity: torch, position: [19.5, 1], layer: 2.5}

  - say: The door is one step away.
  - tick: 1
  - expect: {active: [tomb]}
  - expect:
      entity: player
      uuid: 5d1a0a3e-7c1b-4f6e-9b52-0d6c3a8e4f17
      position: [2, 0]
      components: {Health: {current: 85}}
  - expect: {entity: torch, parent: player, position: [2.5, 1]}

  - say: Inside, it is the same player, with the same wound and the same torch.
  - tick: 4
  - expect: {entity: player, position: [6, 0], components: {Health: {current: 65}}}
  - expect: {entity: tumbleweed, position: [-10, 5]} # the desert stands still meanwhile

  - say: Stung, the player turns round, drinks some water and makes for the way out.
  - set: {entity: player, components: {Transform2d: {position: [6, 0], rotation: 180}, Velocity: {linear: [-10, 0]}}}
  - publish: {event: Heal, value: {entity: player, amount: 10}}
  - tick: 6
  - expect: {active: [desert]}
  - expect:
      entity: player
      uuid: 5d1a0a3e-7c1b-4f6e-9b52-0d6c3a8e4f17
      position: [18, 0]
      components: {Health: {current: 75}}
  - expect: {entity: torch, parent: player, position: [17.5, -1]}

  - say: Outside, the desert goes on from where it stopped.
  - tick: 2
  - expect: {entity: player, position: [16, 0]}
  - expect: {entity: tumbleweed, position: [-11, 5], components: {Transform2d: {rotation: 198}}}
  - expect: {event: Crossed, count: 2}
  - expect: {event: Hurt, count: 2}
