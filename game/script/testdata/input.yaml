# Actions and controls are pressed, released and rebound.
scenes:
  - {id: road, systems: [input]}
  - {id: menu}
entities:
  - {name: hero, scene: road, components: {Controller: {player: 2}}}
steps:
  - activate: road
  - press: Space
  - release: Space
  - press: {action: PadLeftStickUp, player: 2, value: 0.3}
  - cursor: [12, 34]
  - expect: {event: Pressed, count: 0}
  - tick: 3
  - expect: {event: Pressed, count: 1}
  - expect: {event: Released, count: 1}
  - expect: {event: Acted, count: 0}
  - expect: {resource: Input, value: {cursor: [12, 34]}}

  - {bind: {actions: {dash: [Q], walk: [Hyper]}}, fails: true}
  - {press: dash, fails: true}
  - {press: {action: jump, player: 9}, fails: true}
  - bind: {actions: {dash: [Q]}, axes: {speed: [slow, dash]}}
  - press: {action: slow, player: 2}
  - tick: 1
  - expect: {event: Acted, count: 1}

  - push: menu
  - release: {action: slow, player: 2}
  - tick: 1
  - expect: {event: Released, count: 2}
  - expect: {event: Acted, count: 1}
  - pop
  - tick: 1
  - expect: {event: Acted, count: 2}
