# The display's settings, colours and expected pixels.
tick_rate: 10
display: {resolution: [40, 20], clear: [0, 0, 255], filter: linear, pixel_perfect: true}
scenes:
  - {id: field, systems: [motion, render]}
entities:
  - name: ball
    scene: field
    components:
      Transform2d: {position: [-10, 0]}
      Velocity: {linear: [200, 0]}
      Shape: {radius: 4, fill: "#FF000080"}
steps:
  - activate: field
  - expect: {pixel: [10, 10], color: "#80007f"}
  - tick: 1
  # A picture shows the latest tick, and is not counted as a frame.
  - expect: {pixel: [10, 10], color: "#0000ff"}
  - expect: {pixel: [30, 10], color: [130, 0, 125], within: 2}
  - {expect: {pixel: [30, 10], color: [130, 0, 125], within: 1}, fails: true}
  - expect: {event: Render, count: 0}
  - expect: {entity: ball, components: {Shape: {fill: [255, 0, 0, 128]}}}
  - {expect: {entity: ball, components: {Shape: {fill: "#ff0000"}}}, fails: true}
