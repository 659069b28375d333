%YAML 1.2
---
name: Checks # shown in the list
on: [push, pull_request]

defaults: &defaults
  image: "registry.example.invalid/rust:1.95"
  'it''s quoted': yes

jobs:
  # Runs on every push.
  build:
    <<: *defaults
    env: { RUST_LOG: debug, "CI": true }
    steps:
    - uses: actions/checkout@v4
    # The slow part.
    - name: Test
      run: |
        # not a comment
        not_a_key: 1

        cargo test
    - just a scalar
    - { name: Lint, run: cargo clippy }
  notes: a plain scalar
    - that goes on
  quoted: "two lines,
    not: a key"
? explicit
: value
---
kind: Service
ports:
  - - port: 80
