entities:
  - {name: mummy, components: {Health: {points: 30}}}
steps:
  - set: {entity: mummy, components: {Health: {points: 20}}}
  - expect: {entity: mummy, components: {Health: {points: 20}}}
