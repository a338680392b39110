# A restart makes a listed entity anew even if the old one has left, and takes its UUID along.
scenes: [{id: abroad}, {id: home}]
entities:
  - {name: hero, scene: home, uuid: &id 5d1a0a3e-7c1b-4f6e-9b52-0d6c3a8e4f17}
steps:
  - restart: home
  - expect: {event: Removed, count: 1}
  - transfer: {entity: hero, from: home, to: abroad}
  - restart: home
  - expect: {entity: hero, alive: true}
  - {expect: {entity: hero, uuid: *id}, fails: true}
  - restart: abroad
  - restart: home
  - expect: {entity: hero, uuid: *id}
