prefabs:
  Door:
    components:
      Door: {to: start}
      Collider: {sensor: true}
