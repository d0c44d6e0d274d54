base: &base {lr: 1e-3, name: "adam"}
model:
  <<: *base
  layers: [32, 16]
  note: |
    two
    lines
seed: 0
---
seed: 1
