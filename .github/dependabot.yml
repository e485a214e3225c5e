version: 2
updates:
  - package-ecosystem: cargo
    directory: /
    schedule: { interval: monthly }
    groups:
      compatible:
        update-types: [minor, patch]
  - package-ecosystem: npm
    directories: [/tests/browser, /benches/rooms/peers]
    schedule: { interval: monthly }
    groups:
      compatible:
        update-types: [minor, patch]
  - package-ecosystem: docker
    directory: /
    schedule: { interval: monthly }
  - package-ecosystem: github-actions
    directory: /
    schedule: { interval: monthly }
