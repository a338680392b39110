# Swarm, played through its menus by clicks and keys, and in the arena by the bot.
# The step "bot" says whether the bot avoids the enemies or charges them. Either way it chooses a perk at each level-up.
spawned: [player]
steps:
  - say: The title, and the options.
  - tick: 200
  - expect: {with: [Enemy], scene: title, at_least: 500}
  - click: Options
  - tick: 30
  - type: {widget: Name, text: Zoë}
  - tick: 20
  - hold: {action: Enter, ticks: 1}
  - tick: 10
  - set_widget: {widget: Music, value: 0.8}
  - tick: 20
  - click: Pause
  - tick: 20
  - hold: {action: P, ticks: 1}
  - tick: 20
  - click: Back
  - tick: 20

  - say: The night begins.
  - click: Play
  - expect: {active: [arena]}
  - tick: 60
  - hold: {action: P, ticks: 1} # the key that was bound above
  - expect: {active: [arena, stopped], widget: Resume, shows: {focused: true}}
  - tick: 40
  - click: Resume
  - bot: true
  - wait: {until: {event: Chosen, at_least: 3}, ticks: 2400}
  - wait: {until: {resource: Run, value: {ticks: 4830}}, ticks: 6000}
  - expect: {with: [Enemy], scene: arena, at_least: 1800}
  - expect: {event: Chosen, at_least: 10}
  - expect: {event: Scored, count: 0}

  - say: The bot charges into the horde.
  - bot: false
  - tick: 170
  - excerpt: true # the README's picture
  - tick: 20
  - excerpt: false
  - tick: 180

  - say: The game is given up, and its score is kept.
  - wait: {until: {active: [arena]}, ticks: 200} # a level-up may be open
  - hold: {action: P, ticks: 1}
  - tick: 40
  - click: Give up
  - tick: 40
  - click: "Yes"
  - wait: {until: {active: [arena, over]}, ticks: 5}
  - expect: {event: Scored, count: 1}
  - tick: 120
  - click: Title
  - tick: 30
  - click: High scores
  - tick: 60
  - expect: {widget: 1. Zoë, shows: {kind: virtual-list}}
