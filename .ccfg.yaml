# yaml-language-server: $schema=ccfg.schema.json
ignore:
  - /examples/broken/ # wrong on purpose
