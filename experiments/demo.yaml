title: Do rules learned from South help a parser trained on North?
description: >-
  The whole job on two small synthetic treebanks: learn rules from South's training file,
  convert North, train on North, and test on South.
preset: quick
studies:
  - conditions:
      original: sample/UD_Synthetic-North
      suggested: {data: sample/UD_Synthetic-North, suggest: sample/UD_Synthetic-South}
    tests: [sample/UD_Synthetic-South]
    relations: [cc, obl]
