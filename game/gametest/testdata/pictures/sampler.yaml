# Shapes and text, checked against the image beside this file.
display: {resolution: [800, 500], clear: "#20283c"}
scenes: [{id: s, systems: [render]}]
entities:
  - {name: a, scene: s, components: {Transform2d: {position: [-300, 170]}, Shape: {size: [120, 70], radius: 14, fill: "#e07040", stroke: "#ffffff", width: 4}}}
  - {name: b, scene: s, components: {Transform2d: {position: [-150, 170]}, Shape: {radius: 45, fill: "#40a0e0", stroke: "#ffffff80", width: 10}}}
  - {name: c, scene: s, components: {Transform2d: {position: [0, 170]}, Shape: {points: [[0,50],[30,-40],[-48,15],[48,15],[-30,-40]], fill: "#ffd04080"}}}
  - {name: d, scene: s, components: {Transform2d: {position: [150, 170]}, Shape: {points: [[-50,-40],[0,40],[50,-40],[-50,10],[60,20],[-10,50]], open: true, stroke: "#80ff8080", width: 12}}}
  - {name: e, scene: s, components: {Transform2d: {position: [300, 170], rotation: 20, scale: [1.5, 1]}, Shape: {size: [60, 60], stroke: "#ffffff"}}}
  - {name: f, scene: s, components: {Transform2d: {position: [-260, 20]}, Text: {value: "The quick brown fox jumps over the well-known lazy dog. Café, naïve, Œuvre, Привет\n\ta\ttab", wrap: 220}}}
  - {name: g, scene: s, components: {Transform2d: {position: [0, 20]}, Text: {value: "Centred text in several lines of small type, wrapped", wrap: 150, size: 11, align: center}}}
  - {name: h, scene: s, components: {Transform2d: {position: [240, 20], rotation: 15}, Text: {value: "Turned\nand right", size: 32, align: right, color: "#ffd040"}}}
  - {name: i, scene: s, components: {Transform2d: {position: [-100, -150], scale: [8, 8]}, Text: {value: "Zoom é"}}}
steps:
  - activate: s
  - screenshot: sampler.png
