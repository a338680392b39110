scenes: [{id: menu, systems: [render, ui]}]
entities:
  - {name: panel, scene: menu, components: {Widget: {kind: panel, at: fill, cancellable: true}}}
  - {name: music, scene: menu, parent: panel, components: {Widget: {kind: slider, text: Music, max: 10, step: 2}}}
  - {name: level, scene: menu, parent: panel, components: {Widget: {kind: choice, options: [Easy, Hard]}}}
  - {name: quit, scene: menu, parent: panel, components: {Widget: {kind: button, text: Quit, confirm: "Sure?", closes: true}}}
steps:
  - activate: menu
  - theme: {panel: "#102030", "yes": Oui}
  - expect: {pixel: [320, 300], color: "#102030"}
  - set_widget: {widget: Music, value: 4.9}
  - set_widget: {widget: level, value: 9}
  - expect: {widget: Music, shows: {value: 4, focused: true}}
  - expect: {widget: level, shows: {value: 1}}
  - {expect: {widget: Music, shows: {value: 6}}, fails: true}
  - expect: {event: WidgetChanged, count: 2}
  - hold: {action: cancel, ticks: 1}
  - expect: {event: WidgetCancelled, count: 1}
  - click: Quit
  - {click: Music, fails: true}
  - save: asked
  - click: "No"
  - expect: {entity: panel, alive: true}
  - load: asked
  - click: Oui
  - expect: {event: WidgetAnswered, count: 2}
  - expect: {entity: panel, alive: false}
  - {expect: {widget: Music, shows: {value: 4}}, fails: true}
