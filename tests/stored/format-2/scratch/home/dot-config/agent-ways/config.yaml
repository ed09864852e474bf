bundled: false
core: false
packs:
  mine:
    url: 'https://git.invalid/mine'
    path: ways
    commit: aa6ab82052fe17246365ebff9af37fc9310e6217
ways:
  'off': false
