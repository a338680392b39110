# Events and resources by name, and an entity that a system spawns.
scenes:
  - {id: main, systems: [rules]}
entities:
  - {name: hero, components: {Life: {points: 100}}}
spawned: [bullet]
steps:
  - expect: {resource: Tally, value: {hits: 0}}
  - activate: main
  - expect: {event: Activated, count: 1}
  - publish: {event: Hit, value: {who: hero, damage: 10}}
  - publish: {event: Hit, value: {who: hero, damage: 5}}
  - expect: {event: Hit, count: 0}
  - tick: 3
  - expect: {event: Hit, count: 2}
  - expect: {entity: hero, components: {Life: {points: 85}}}
  - expect: {resource: Tally, value: {hits: 2}}
  - expect: {event: Computation, count: 3}
  - frame: 0s
  - expect: {event: Render, count: 1}

  - expect: {entity: bullet, alive: false}
  - publish: {event: Fire}
  - tick: 1
  - expect: {entity: bullet, position: [0, 0]}
  - remove: bullet
  - expect: {event: Removed, count: 1}

  - publish: {event: Crash}
  - {tick: 1, fails: true}
  - expect: {entity: hero, alive: true}
