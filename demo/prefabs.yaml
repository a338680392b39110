# Everything in Sunstone. A map's object is made from the prefab that its class names.
# Figures stand on their position. Speeds are in pixels a second, and times in ticks.
#
# Collision layers: 1 ground, 2 the player, 4 enemies, 8 stones, 16 what only the player meets, 32 the fox,
# 64 the edges of the desert. All but the ground and the edges are sensors, which stop nobody.
prefabs:
  Player:
    components:
      Transform2d: {}
      DrawLayer: 12 # a map's things are on layer 10, and its ground on 20
      Player: {}
      Controller: {player: 1}
      Runner: {speed: 110, jump: 315, facing: 1}
      Abilities:
        - {name: jump, cooldown: 6}
        - {name: wall jump, cooldown: 10}
        - {name: throw, cooldown: 18}
        - {name: drink, cooldown: 30}
      Health: {points: 4, max: 4, grace: 80}
      Inventory: {stone: 0, water: 0, key: 0, gem: 0, sunstone: 0}
      Collider: {shape: {size: [10, 20], offset: [0, 10]}, layer: 2, mask: 85, sensor: true}
      Body: {}
      Velocity: {}
      Gravity: &gravity {acceleration: [0, -900], max_fall: 320}
      Sprite: {image: art/player.png, anchor: &feet [0, -0.5]}
      SpriteSheet: &tall {grid: {width: 16, height: 24}}
      Animation:
        clips:
          - {name: idle, frames: [0, 1], fps: 2}
          - {name: run, frames: [2, 3, 4, 5, 6, 7], fps: 14}
          - {name: jump, frames: [8]}
          - {name: fall, frames: [9]}
          - {name: slide, frames: [10]}
          - {name: throw, frames: [11, 12, 12], fps: 18, once: true}
          - {name: hurt, frames: [13]}
  Fox:
    components:
      Transform2d: {}
      DrawLayer: 11
      Controller: {}
      Runner: {speed: 115, jump: 315, facing: 1}
      Abilities: [{name: jump, cooldown: 6}]
      Collider: {shape: {size: [10, 10], offset: [0, 5]}, layer: 32, mask: 65, sensor: true}
      Body: {}
      Velocity: {}
      Gravity: *gravity
      Sprite: {image: art/fox.png, anchor: *feet}
      SpriteSheet: &square {grid: &cell {width: 16, height: 16}}
      Animation:
        clips:
          - &sit {name: idle, frames: [0, 1], fps: 2}
          - {name: run, frames: [2, 3, 4, 5], fps: 14}
          - {name: jump, frames: [6]}
          - {name: fall, frames: [6]}
          - {name: slide, frames: [6]}

  # Enemies and hazards
  Scorpion:
    components:
      Transform2d: {}
      Walker: {speed: 28, heading: -1}
      Health: {points: 1, max: 1}
      Harm: {damage: 1}
      Collider: {shape: {size: [16, 11], offset: [0, 5.5]}, layer: 4, mask: 11, sensor: true}
      Body: {}
      Velocity: {}
      Gravity: *gravity
      Sprite: {image: art/scorpion.png, anchor: *feet}
      SpriteSheet: {grid: {width: 24, height: 16}}
      Animation: {clips: [{name: walk, frames: [0, 1, 2, 3], fps: 8}]}
  Mummy:
    prefab: Scorpion
    components:
      Walker: {speed: 16, charge: 42, heading: -1}
      Health: {points: 3, max: 3, grace: 16}
      Collider: {shape: {size: [10, 20], offset: [0, 10]}, layer: 4, mask: 11, sensor: true}
      Sprite: {image: art/mummy.png, anchor: *feet}
      SpriteSheet: *tall
      Animation: {clips: [{name: walk, frames: [0, 1, 2, 3], fps: 6}]}
  Bat:
    components:
      Transform2d: {}
      Flyer: {swing: [36, 12], period: 220}
      Health: {points: 1, max: 1}
      Harm: {damage: 1}
      Collider: {shape: {radius: 6}, layer: 4, mask: 10, sensor: true}
      Velocity: {}
      Sprite: {image: art/bat.png}
      SpriteSheet: *square
      Animation: {clips: [{name: fly, frames: [0, 1, 2, 3], fps: 12}]}
  Area: # a collider with no shape takes that of the map's object
    components: {Transform2d: {}, Collider: {layer: 16, mask: 2, sensor: true}}
  Spikes: {prefab: Area, components: {Harm: {damage: 1}}}
  Chasm: {prefab: Area, components: {Harm: {damage: 99}}}
  Stone:
    name: stone
    components:
      Transform2d: {}
      DrawLayer: 13
      Missile: {}
      Harm: {damage: 1}
      Lifetime: {ticks: 150}
      Collider: {shape: {radius: 4}, layer: 8, mask: 5, sensor: true}
      Body: {drop: true}
      Velocity: {}
      Gravity: {acceleration: [0, -230]}
      Sprite: &items {image: art/items.png}
      SpriteSheet: *square

  # Things to pick up
  Item:
    components:
      Transform2d: {}
      Collider: {shape: {radius: 7}, layer: 16, mask: 2, sensor: true}
      Sprite: *items
      SpriteSheet: *square
  Heap: {prefab: Item, components: {Pickup: {item: stone, refill: 8}, SpriteSheet: {grid: *cell, frame: 9}}}
  Water: {prefab: Item, components: {Pickup: {item: water}, SpriteSheet: {grid: *cell, frame: 1}}}
  Key: {prefab: Item, components: {Pickup: {item: key}, SpriteSheet: {grid: *cell, frame: 2}}}
  Gem: {prefab: Item, components: {Pickup: {item: gem}, Animation: {clips: [{name: glint, frames: [3, 3, 3, 3, 4, 5, 6]}]}}}
  Glow:
    components:
      Transform2d: {}
      DrawLayer: -0.5
      Sprite: {image: art/glow.png}
      ScaleTo: {to: [1.12, 1.12], ticks: 40, ease: in_out_sine, repeat: ping_pong}
  Sun:
    components:
      Transform2d: {}
      Sprite: {image: art/sun.png}
      SpriteSheet: {grid: {width: 24, height: 24}}
      Animation: {clips: [{name: gleam, frames: [0, 1, 2, 3], fps: 6}]}
    children: [{prefab: Glow}]
  Sunstone:
    prefab: Sun
    components: {Pickup: {item: sunstone}, Collider: {shape: {radius: 12}, layer: 16, mask: 2, sensor: true}}
  Halo:
    prefab: Sun
    name: halo
    components:
      Transform2d: {position: [0, 36]}
      MoveTo: {to: [0, 40], ticks: 45, ease: in_out_sine, repeat: ping_pong}

  # Furniture
  Sign: {prefab: Area, components: {Sign: {}}}
  Edge: {components: {Transform2d: {}, Collider: {layer: 64}}} # solid, but no ground to jump from
  Altar: {prefab: Area, components: {Door: {to: ending, needs: sunstone}}}
  Door:
    components:
      Transform2d: {}
      Door: {}
      Collider: {shape: {size: [24, 32], offset: [0, 16]}, layer: 16, mask: 2, sensor: true}
      Sprite: {image: art/door.png, anchor: *feet}
      SpriteSheet: {grid: {width: 32, height: 32}}
  Shrine:
    components:
      Transform2d: {}
      Shrine: {}
      Collider: {shape: {size: [16, 80], offset: [0, 40]}, layer: 16, mask: 2, sensor: true} # too tall to jump over
      Sprite: {image: art/shrine.png, anchor: *feet}
      SpriteSheet: *tall
      Animation: {clips: [{name: dark, frames: [0]}, {name: lit, frames: [1, 2], fps: 6}]}
  Lift: # the map says where to, as MoveTo.to
    components:
      Transform2d: {}
      MoveTo: {ticks: 130, ease: in_out_sine, repeat: ping_pong}
      Collider: {shape: {size: [48, 8]}, one_way: true}
      Sprite: {image: art/platform.png}
  Torch:
    components:
      Transform2d: {}
      Sprite: {image: art/torch.png}
      SpriteSheet: {grid: {width: 8, height: 16}}
      Animation: {clips: [{name: burn, frames: [0, 1, 2], fps: 8}]}
    children: [{prefab: Glow}]
  Gloom: {components: {Transform2d: {}, Sprite: {tint: "#180c2048", anchor: [0, 0.5]}}} # several darken a chasm
  Puff: # the dust of sunstone.BuildPlain
    components:
      Transform2d: {}
      DrawLayer: 14
      Lifetime: {ticks: 16}
      Sprite: {image: art/puff.png, anchor: *feet}
      SpriteSheet: *square
      Animation: {clips: [{name: fade, frames: [0, 1, 2, 3], fps: 15, once: true}]}

  # The title and the ending
  Camera: {components: {Transform2d: {}, Camera2d: {}}}
  SittingFox:
    components: {Transform2d: {}, Sprite: {image: art/fox.png, anchor: *feet}, SpriteSheet: *square, Animation: {clips: [*sit]}}
  Bystander:
    components:
      Transform2d: {}
      Sprite: {image: art/player.png, anchor: *feet}
      SpriteSheet: *tall
      Animation: {clips: [{name: idle, frames: [0, 1], fps: 2}, {name: cheer, frames: [14, 0], fps: 3}]}

  # The on-screen controls, which show while the player uses the touch screen
  TouchControls:
    components: {Widget: {kind: row, at: fill, hud: true, justify: space-between, align: end, padding: [2, 2]}}
    children:
      - name: stick
        components: {Widget: {kind: stick, options: [left, right, up, down]}}
      - components: {Widget: {kind: column, align_self: stretch, align: end}}
        children:
          - components: {Widget: {kind: touch-button, text: II, action: pause, width: 24, height: 24}}
          - components: {Widget: {kind: column, grow: 1}}
          - components: {Widget: {kind: row}}
            children:
              - components: {Widget: {kind: touch-button, text: Rewind, action: rewind, width: 40, height: 40}}
              - components: {Widget: {kind: touch-button, text: Drink, action: drink, width: 40, height: 40}}
          - components: {Widget: {kind: row}}
            children:
              - components: {Widget: {kind: touch-button, text: Throw, action: fire, width: 40, height: 40}}
              - components: {Widget: {kind: touch-button, text: Jump, action: jump, width: 40, height: 40}}

  # The HUD, in pixels from the top left corner of the screen
  Icon: {components: {Transform2d: {}, Sprite: *items, SpriteSheet: *square}}
  Count: {components: {Transform2d: {}, Text: {font: art/font.ttf, size: 8, color: "#fff1cc", anchor: [-0.5, 0]}}}
  HUD:
    components: {Transform2d: {}, DrawLayer: 100, ScreenAnchor: {at: [-0.5, 0.5]}}
    children:
      - components: {Transform2d: {position: [71, -11]}, DrawLayer: -1, Sprite: {size: [136, 16], tint: "#241426c0"}}
      - {prefab: Icon, components: {Transform2d: {position: [12, -11]}, Gauge: {heart: 1}}}
      - {prefab: Icon, components: {Transform2d: {position: [23, -11]}, Gauge: {heart: 2}}}
      - {prefab: Icon, components: {Transform2d: {position: [34, -11]}, Gauge: {heart: 3}}}
      - {prefab: Icon, components: {Transform2d: {position: [45, -11]}, Gauge: {heart: 4}}}
      - {prefab: Icon, components: {Transform2d: {position: [62, -11]}}}
      - {prefab: Count, components: {Transform2d: {position: [69, -11]}, Gauge: {item: stone}}}
      - {prefab: Icon, components: {Transform2d: {position: [87, -11]}, SpriteSheet: {grid: *cell, frame: 1}}}
      - {prefab: Count, components: {Transform2d: {position: [95, -11]}, Gauge: {item: water}}}
      - {prefab: Icon, components: {Transform2d: {position: [114, -11]}, SpriteSheet: {grid: *cell, frame: 3}}}
      - {prefab: Count, components: {Transform2d: {position: [123, -11]}, Gauge: {item: gem}}}
      - prefab: Icon
        components: {Transform2d: {position: [150, -11]}, SpriteSheet: {grid: *cell, frame: 2}, Visibility: {hidden: true}, Gauge: {item: key}}
