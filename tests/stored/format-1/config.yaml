bundled: false
core: false
ways:
  off: false
