# A wait ends on the first tick at which its expectation holds.
scenes: [{id: cave, systems: [ability]}]
entities:
  - {name: bat, scene: cave, components: {Alarm: {ticks: 20, repeat: true}}}
steps:
  - activate: cave
  - wait: {until: {active: [cave]}, ticks: 100}
  - expect: {event: Computation, count: 0}
  - wait: {until: {event: Rang, at_least: 2}, ticks: 40}
  - expect: {event: Computation, count: 40}
  - expect: {event: Rang, at_least: 1}
  - expect: {with: [Alarm], at_least: 0}
  - {wait: {until: {event: Rang, at_least: 3}, ticks: 19}, fails: true}
  - expect: {event: Computation, count: 59}
