# A step that fails leaves no trace.
scenes:
  - {id: sky, systems: [motion]}
steps:
  - {tick: -1, fails: true}
  - {frame: -1s, fails: true}
  - {spawn: {name: rock, register: {sky: [motion]}}, fails: true}
  - {spawn: {name: rock, enter: [nowhere]}, fails: true}
  - expect: {entity: rock, alive: false}
  - expect: {event: Removed, count: 0}
  - expect: {event: Computation, count: 0}
  - spawn: {name: rock}
  - remove: rock
  - expect: {event: Removed, count: 1}
