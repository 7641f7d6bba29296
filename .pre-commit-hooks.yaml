- id: harmonize-audit
  name: harmonize audit
  description: Fail on suspect cells that the treebank's baseline does not accept.
  language: python
  entry: harmonize audit --format lines
  args: [., --baseline, audit-baseline.yaml]
  files: \.conllu$
  pass_filenames: false  # a cell is judged against the whole treebank
