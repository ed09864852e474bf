packs:
  team:
    url: 'https://git.invalid/team'
    path: ways
    commit: '001a14da1799e2e996a12baedee577b1e7946af4'
ways:
  muted: false
