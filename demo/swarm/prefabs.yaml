# Everything in Swarm. Speeds are in pixels a second, and times in ticks.
#
# Collision layers: 1 walls, 2 keepers, 4 enemies, 8 shots, 16 loot.
# View layers: 1 shows in both views, 2 only in the minimap, and 4 only in the main view.
prefabs:
  # The arena's map places these three.
  Burrow:
    components: {Transform2d: {}, Burrow: {}}
  Brazier:
    components:
      Transform2d: {}
      Unlit: {}
      Sprite: {image: art/swarm/brazier.png}
      SpriteSheet: {grid: {width: 12, height: 16}}
      Animation: &cycle {clips: [{name: cycle, frames: [0, 1, 2, 3], fps: 9}]}
      Light: {radius: 110, color: "#ff9448", intensity: 1.2, shadows: true}
      Emitter: {rate: 6, life: {min: 0.8, max: 1.6}, box: [4, 2], speed: {min: 12, max: 24}, direction: 90, spread: 40, sizes: [1], colors: ["#fff0a0", "#ff8a30", "#dc403c00"]}
  Crystal:
    components:
      Transform2d: {}
      Unlit: {}
      Sprite: {image: art/swarm/crystal.png}
      Light: {radius: 80, color: "#30b0ff", intensity: 1.2}

  Night:
    components:
      Transform2d: {position: &centre [672, -672]}
      Ambient: {color: "#2c3080"}
      SoundSource: {file: sounds/swarm/night.wav, group: music, volume: 0.6}
    children:
      - name: fireflies
        components:
          Transform2d: {}
          DrawLayer: 9
          Unlit: {}
          ViewLayers: 4
          Emitter: {rate: 60, life: {min: 3, max: 5}, box: [1344, 1344], speed: {min: 2, max: 8}, sizes: [1], colors: ["#e0ff9000", "#e0ff90", "#e0ff9000"]}

  Keeper:
    components:
      Transform2d: {position: *centre}
      DrawLayer: 9
      Unlit: {}
      Sprite: {image: art/swarm/keeper.png, anchor: [0, -0.15]}
      SpriteSheet: {grid: {width: 18, height: 18}}
      Animation: {clips: [{name: idle, frames: [0, 1], fps: 2}, {name: walk, frames: [2, 3, 4, 5], fps: 11}]}
      Light: {radius: 185, color: "#ffc060", intensity: 1.15, shadows: true}

  # The title's backdrop: the keeper, in a ring of mites that dare come no nearer.
  Vigil:
    prefab: Keeper
    children:
      - components: {Transform2d: {position: [-96, 30]}, Camera2d: {}}
      - components: {Wave: {enemy: Lurker, count: 20, limit: 700}, Alarm: {ticks: 6, repeat: true}}

  # One player's view. These three are local.
  Camera:
    name: camera
    components:
      Transform2d: {position: *centre}
      Camera2d: {bounds: &arena {min: [0, -1344], max: [1344, 0]}}
      Viewport: {sees: 5}
      SoundListener: {}
  Minimap:
    name: minimap
    components:
      Transform2d: {position: *centre}
      Camera2d: {zoom: 0.075, priority: 1, bounds: *arena}
      Viewport: {at: [0.8542, 0.7407], size: [0.1333, 0.237], sees: 3, clear: "#170f22e8", unlit: true}
  MinimapFrame:
    components:
      Transform2d: {position: [-38, 38]}
      ScreenAnchor: {at: [0.5, -0.5]}
      Shape: {size: [65, 65], stroke: "#7a7698", width: 1}

  # These two get the colour of their keeper's player: one at its feet, and one in the minimap.
  Ring:
    components: {Transform2d: {position: [0, -6], scale: [1, 0.5]}, DrawLayer: -1, Unlit: {}, ViewLayers: 4, Shape: {radius: 8, width: 2}}
  Dot:
    components: {Transform2d: {}, DrawLayer: 20, Unlit: {}, ViewLayers: 2, Shape: {radius: 13, width: 26}}

  Player:
    name: player
    prefab: Keeper
    components:
      Player: {health: 100, max_health: 100, speed: 72, reach: 34, might: 1, level: 1}
      Collider: {shape: {radius: 4}, layer: 2, mask: 5, sensor: true}
      Body: {top_down: true}
      Velocity: {}
      Opacity: {}
      Alarm: {name: bitten, ticks: 15, repeat: true}
    children:
      # Perks. The level of a weapon is the number of times that it has been chosen.
      - components:
          Perk: {title: Embers, text: Darts that seek the nearest, icon: art/swarm/embers.png, level: 1, max: 8}
          Weapon: {shot: Ember, per_level: 2, speed: 230, fan: 9}
          Alarm: {ticks: 26, repeat: true}
      - components:
          Perk: {title: Wisps, text: Spirits that circle you, icon: art/swarm/wisps.png, max: 6}
          Weapon: {shot: Wisp, per_level: 2, held: true, distance: 42}
          Alarm: {ticks: 120, repeat: true}
          Transform2d: {}
          Velocity: {angular: 200}
      - components:
          Perk: {title: Beacon, text: A beam that sweeps the dark, icon: art/swarm/sweep.png, max: 4}
          Weapon: {shot: Beam, per_level: 1, held: true, distance: 8}
          Alarm: {ticks: 120, repeat: true}
          Transform2d: {}
          Velocity: {angular: -75}
      - components:
          Perk: {title: Bell, text: A toll that throws them back, icon: art/swarm/bell.png, max: 4}
          Weapon: {shot: Toll, per_level: 1}
          Alarm: {ticks: 190, repeat: true}
      - components:
          Perk: {title: Flasks, text: Thrown oil that bursts, icon: art/swarm/flask.png, max: 6}
          Weapon: {shot: Flask, per_level: 1, speed: 130}
          Alarm: {ticks: 100, repeat: true}
      - components: {Perk: {title: Boots, text: Run faster, icon: art/swarm/boots.png, max: 4}, Boost: {speed: 10}}
      - components: {Perk: {title: Lodestone, text: Draw sparks from further, icon: art/swarm/magnet.png, max: 4}, Boost: {reach: 22}}
      - components: {Perk: {title: Heart, text: Gain 30 health, icon: art/swarm/heart.png, max: 999}, Boost: {health: 30}}
      - components: {Perk: {title: Fine oil, text: Every weapon burns hotter, icon: art/swarm/oil.png, max: 999}, Boost: {might: 0.3}}

      # Waves. Each comes out of one burrow, at each ring of its alarm.
      - components: {Wave: {enemy: Mite, count: 30, limit: 4000}, Alarm: {ticks: 1}}
      - components: {Wave: {enemy: Mite, count: 4, growth: 0.3, limit: 4000}, Alarm: {ticks: 30, repeat: true}}
      - components: {Wave: {enemy: Slime, from: 15, count: 4, growth: 0.12, limit: 4000}, Alarm: {ticks: 110, repeat: true}}
      - components: {Wave: {enemy: Moth, from: 35, count: 14, growth: 0.15, limit: 4000}, Alarm: {ticks: 420, repeat: true}}
      - components: {Wave: {enemy: Brute, from: 45, count: 1, growth: 0.02, limit: 4200}, Alarm: {ticks: 300, repeat: true}}
      - components: {Wave: {enemy: Mite, from: 55, count: 1000, limit: 4000}, Alarm: {ticks: 1200, repeat: true}}

  # Enemies are unlit: dark against the lantern's light, and only their eyes beyond it.
  Mite:
    components:
      Transform2d: {}
      DrawLayer: 4
      YSort: {}
      Unlit: {}
      Enemy: {health: 1.5, bite: 2, blood: "#ff3c8c"}
      Drops: [{prefab: Spark, chance: 0.4}]
      Agent: {speed: 38, radius: 4.5}
      Collider: {shape: {radius: 5}, layer: 4, mask: 10, sensor: true}
      Sprite: {image: art/swarm/mite.png}
      SpriteSheet: {grid: {width: 14, height: 12}}
      Animation: *cycle
  Lurker:
    prefab: Mite
    components:
      Agent: {speed: 100, radius: 6, stop_distance: 84}
  Slime:
    prefab: Mite
    components:
      Enemy: {health: 9, bite: 4, blood: "#68dc48"}
      Drops: [{prefab: Spark, chance: 1}]
      Agent: {speed: 31, radius: 6, weight: 3}
      Collider: {shape: {radius: 6}, layer: 4, mask: 10, sensor: true}
      Sprite: {image: art/swarm/slime.png}
      SpriteSheet: {grid: {width: 16, height: 14}}
  Moth:
    prefab: Mite
    components:
      DrawLayer: 5
      Enemy: {health: 2, bite: 2, blood: "#6cdcc8"}
      Agent: {speed: 66, radius: 6, flying: true, acceleration: 110}
      Sprite: {image: art/swarm/moth.png}
      SpriteSheet: {grid: {width: 16, height: 12}}
  Brute:
    prefab: Mite
    components:
      Enemy: {health: 70, bite: 12, blood: "#ff8a30"}
      Drops: [{prefab: Nugget, chance: 1}, {prefab: Heart, chance: 0.5}]
      Agent: {speed: 44, radius: 8, weight: 20}
      Collider: {shape: {radius: 10}, layer: 4, mask: 10, sensor: true}
      Sprite: {image: art/swarm/brute.png}
      SpriteSheet: {grid: {width: 26, height: 22}}
      Light: {radius: 40, color: "#ff4020"}

  Spark:
    components:
      Transform2d: {}
      DrawLayer: 3
      Unlit: {}
      Loot: {experience: 1}
      Lifetime: {ticks: 1500}
      Collider: {shape: {radius: 3}, layer: 16, mask: 0, sensor: true}
      Sprite: {image: art/swarm/loot.png}
      SpriteSheet: {grid: {width: 9, height: 9}}
      Animation: *cycle
  Nugget:
    prefab: Spark
    components:
      Loot: {experience: 25}
      Animation: {clips: [{name: cycle, frames: [4, 5, 6, 7], fps: 9}]}
      Light: {radius: 26, color: "#ffd444"}
  Heart:
    prefab: Spark
    components:
      Loot: {health: 25}
      Animation: {clips: [{name: still, frames: [8]}]}
      Light: {radius: 26, color: "#ff4060"}

  Glow:
    components:
      Transform2d: {}
      DrawLayer: 7
      Unlit: {}
      Blend: add
      ViewLayers: 4
  Ember:
    prefab: Glow
    components:
      Shot: {damage: 2, hits: 2, sound: sounds/swarm/ember.wav}
      Lifetime: {ticks: 45}
      Collider: {shape: {radius: 3}, layer: 8, mask: 4, sensor: true}
      Sprite: {image: art/swarm/glow.png, size: [20, 10], tint: "#ffd890"}
      Light: {radius: 26, color: "#ff8a30"}
      Emitter: {rate: 70, life: {min: 0.1, max: 0.3}, speed: {min: 0, max: 14}, sizes: [2, 1], colors: ["#ffd444", "#ff6020", "#dc403c00"]}
  Wisp:
    prefab: Glow
    components:
      Shot: {damage: 2}
      Lifetime: {ticks: 120}
      Collider: {shape: {radius: 7}, layer: 8, mask: 4, sensor: true}
      Sprite: {image: art/swarm/glow.png, size: [20, 20], tint: "#b0f0ff"}
      Light: {radius: 34, color: "#2080ff"}
      Emitter: {rate: 60, life: {min: 0.2, max: 0.35}, radius: 1, round: true, sizes: [9, 2], colors: ["#40b4ffc0", "#4040ff00"]}
  Beam:
    prefab: Glow
    components:
      Shot: {damage: 2}
      Lifetime: {ticks: 120}
      Collider: {shape: {points: [[0, 0], [112, -12], [112, 12]]}, layer: 8, mask: 4, sensor: true}
      Sprite: {image: art/swarm/beam.png, anchor: [-0.5, 0], tint: "#ffb858b0"}
      Light: {radius: 220, color: "#ffc880", cone: 22}
  Toll:
    prefab: Glow
    components:
      Shot: {damage: 1, push: 150, sound: sounds/swarm/toll.wav}
      Lifetime: {ticks: 30}
      Transform2d: {scale: [0.1, 0.1]}
      ScaleTo: {to: [1.4, 1.4], ticks: 30, ease: out_quad}
      FadeTo: {to: 0, ticks: 30, ease: in_cubic}
      Collider: {shape: {radius: 64}, layer: 8, mask: 4, sensor: true}
      Sprite: {image: art/swarm/ring.png, tint: "#28b4c8a0"}
  Flask:
    components:
      Transform2d: {}
      DrawLayer: 7
      Unlit: {}
      Lifetime: {ticks: 42}
      Drops: [{prefab: Blast, chance: 1}]
      Sprite: {image: art/swarm/flask.png}
  Blast:
    prefab: Glow
    components:
      Shot: {damage: 6, push: 90, shake: 2, sound: sounds/swarm/blast.wav}
      Lifetime: {ticks: 22}
      FadeTo: {to: 0, ticks: 22, ease: in_quad}
      Collider: {shape: {radius: 30}, layer: 8, mask: 4, sensor: true}
      Sprite: {image: art/swarm/glow.png, size: [84, 84], tint: "#ff9838"}
      Light: {radius: 100, color: "#ff8030", intensity: 2}
      Emitter: {burst: 60, life: {min: 0.2, max: 0.6}, speed: {min: 40, max: 220}, drag: 5, sizes: [4, 2, 1], variation: 0.5, colors: ["#fff6e0", "#ffb030", "#dc403c"]}
