# A player walks into a pyramid and out again, a pixel each tick. The ground is at y = 0.
display: {resolution: [320, 180], pixel_perfect: true}
scenes:
  - {id: desert, systems: [motion, ability, health, door, hud, render]}
  - {id: tomb, systems: [motion, ability, health, door, hud, render]}

entities:
  # The game owns the player, who therefore outlives any scene.
  - name: player
    uuid: 5d1a0a3e-7c1b-4f6e-9b52-0d6c3a8e4f17
    enter: [desert]
    components:
      Transform2d: {}
      DrawLayer: 2
      Velocity: {linear: [60, 0]}
      Health: {current: 100, max: 100}
      Sprite: {image: art/player.png, anchor: &feet [0, -0.5]}
      SpriteSheet: {grid: {width: 16, height: 20}}
      Animation: {clips: [{frames: [0, 1, 2, 3], fps: 8}]}
  - name: torch
    parent: player
    components:
      Transform2d: {position: [5.5, 7]}
      DrawLayer: 0.5
      Sprite: {image: art/torch.png, anchor: *feet}
      SpriteSheet: {grid: {width: 5, height: 11}}
      Animation: {clips: [{frames: [0, 1, 2], fps: 8}]}
  - name: torchlight
    parent: torch
    components:
      Transform2d: {position: [0.5, 8]}
      DrawLayer: -1
      Sprite: {image: art/glow.png}

  - {name: hud, enter: [desert, tomb], components: {Transform2d: {}, DrawLayer: 10}}
  - name: gauge
    parent: hud
    components:
      Transform2d: {position: [58, -11]}
      ScreenAnchor: {at: [-0.5, 0.5]}
      Shape: {size: [104, 12], radius: 3, fill: "#2a1c2e"}
  - name: bar
    parent: gauge
    components:
      Transform2d: {position: [-50, 0]}
      Gauge: {of: player, width: 100}
      Sprite: {size: [100, 8], anchor: [-0.5, 0], tint: "#e2573f"}
  - name: figure
    parent: gauge
    components:
      Transform2d: {position: [56, 0]}
      Gauge: {of: player}
      Text: {size: 10, anchor: [-0.5, 0], color: "#fff1c1"}
  - name: strip
    parent: hud
    components:
      Transform2d: {position: [0, 10]}
      ScreenAnchor: {at: [0, -0.5]}
      Shape: {size: [320, 20], fill: "#2a1c2e"}
  - {name: caption, parent: strip, components: {Transform2d: {}, Text: {size: 11, color: "#fff1c1"}}}

  - name: desert camera
    scene: desert
    components:
      Transform2d: {position: [100, 50]}
      Camera2d: {follow: player, offset: [50, 50], smoothing: 0.3, bounds: {min: [-60, -40], max: [420, 140]}}
  - name: sky
    scene: desert
    components: {Transform2d: {}, DrawLayer: -9, Parallax: {}, Sprite: {image: art/sky.png}}
  - name: far dunes
    scene: desert
    components: {Transform2d: {position: [60, 20]}, DrawLayer: -8, Parallax: {factor: [0.2, 1]}, Sprite: {image: art/far.png}}
  - name: near dunes
    scene: desert
    components: {Transform2d: {position: [90, 2]}, DrawLayer: -7, Parallax: {factor: [0.5, 1]}, Sprite: {image: art/near.png}}
  - name: sand
    scene: desert
    components: {Transform2d: {position: [-60, 0]}, Tilemap: &tiles {cell_size: [16, 16], tilesets: [{image: art/tiles.png}]}}
  - name: pyramid
    scene: desert
    components: {Transform2d: {position: [310, 0]}, Sprite: {image: art/pyramid.png, anchor: *feet}}
  - name: pyramid door
    scene: desert
    parent: pyramid
    components:
      Transform2d: {position: [-10, 0]} # in the pyramid's space: 300 in the world
      Sprite: &door {image: art/door.png, anchor: *feet}
      Door: {reach: 20.5, to: tomb, exit: [24, 0]}
  - name: cactus
    scene: desert
    components:
      Transform2d: {position: [110, 0]}
      Sprite: {image: art/cactus.png, anchor: *feet}
      Hazard: {reach: 0.5, damage: 15}
  - name: tumbleweed
    scene: desert
    components:
      Transform2d: {position: [330, -2]}
      DrawLayer: 3
      Velocity: {linear: [-30, 0], angular: 180}
      Sprite: {image: art/tumbleweed.png}

  - {name: tomb camera, scene: tomb, components: {Transform2d: {position: [120, 50]}, Camera2d: {}}}
  - {name: walls, scene: tomb, components: {Transform2d: {position: [-40, 144]}, Tilemap: *tiles}}
  - name: tomb door
    scene: tomb
    components: {Transform2d: {}, Sprite: *door, Door: {reach: 20.5, to: desert, exit: [276, 0]}}
  - name: scorpion
    scene: tomb
    components:
      Transform2d: {position: [160, 0]}
      Hazard: {reach: 12.5, damage: 20}
      Sprite: {image: art/scorpion.png, anchor: *feet}
      SpriteSheet: {grid: {width: 16, height: 9}}
      Animation: {clips: [{frames: [0, 1], fps: 5}]}

steps:
  - tiles:
      entity: sand
      rows:
        - "111111111111111111111111111111"
        - "222222222222222222222222222222"
  - tiles:
      entity: walls
      rows:
        - "33333333333333333333"
        - "33333333333333333333"
        - "44444444444444444444"
        - "44444444444444444444"
        - "44544544544544544544"
        - "44444444444444444444"
        - "44444444444444444444"
        - "44444454444454444454"
        - "44444444444444444444"
        - "33333333333333333333"
        - "33333333333333333333"

  - say: A player with a torch sets out across the desert.
  - activate: desert
  - tick: 190
  - expect: {entity: pyramid door, position: [300, 0]}
  - expect: {entity: player, position: [190, 0], components: {Health: {current: 85}}}
  - expect: {entity: torch, position: [195.5, 7], layer: 2.5}
  - expect: {entity: figure, components: {Text: {value: 85 / 100}}}

  - say: The pyramid's door stands open.
  - tick: 109 # the fade begins 20 pixels from the door, and is darkest at it
  - expect: {active: [desert]}
  - tick: 1
  - expect: {active: [tomb]}
  - expect:
      entity: player
      uuid: 5d1a0a3e-7c1b-4f6e-9b52-0d6c3a8e4f17
      position: [24, 0]
      components: {Health: {current: 85}}
  - expect: {entity: torch, parent: player, position: [29.5, 7]}

  - say: "Inside: the same player, the same wound, the same torch."
  - tick: 124
  - expect: {entity: player, position: [148, 0], components: {Health: {current: 65}}}
  - expect: {entity: tumbleweed, position: [180, -2]} # the desert stands still meanwhile

  - say: Stung, the player turns round and drinks some water.
  - set: {entity: player, components: {Transform2d: {position: [148, 0], scale: [-1, 1]}, Velocity: {linear: [-60, 0]}}}
  - tick: 50
  - publish: {event: Heal, value: {entity: player, amount: 10}}
  - tick: 98
  - expect: {active: [desert]}
  - expect:
      entity: player
      uuid: 5d1a0a3e-7c1b-4f6e-9b52-0d6c3a8e4f17
      position: [276, 0]
      components: {Health: {current: 75}}
  - expect: {entity: torch, parent: player, position: [270.5, 7]}

  - say: Outside, the desert goes on from where it stopped.
  - tick: 120
  - expect: {entity: player, position: [156, 0]}
  - expect: {entity: tumbleweed, position: [120, -2]}
  - expect: {event: Crossed, count: 2}
  - expect: {event: Hurt, count: 2}
