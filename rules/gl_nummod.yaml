description: >-
  Galician numerals: attach them to the noun as nummod.
  For CTG, which hangs a numeral on the determiner, or labels it det where there is none. Numerals that
  CTG tags ADJ or NOUN, and numbers after the noun, which UD also labels nmod, stay as they are.
rules:
  - name: numeral-on-determiner
    match:
      numeral: {deprel: nummod, upos: NUM, head: determiner, before: noun}
      determiner: {deprel: det, upos: DET, head: noun}
      noun: {upos: {not: DET}}
    set:
      numeral: {head: noun}
    examples:
      - before: |
          1 as DET 3 det
          2 12 NUM 1 nummod
          3 uvas NOUN 0 root
        after: |
          1 as DET 3 det
          2 12 NUM 3 nummod
          3 uvas NOUN 0 root

  - name: numeral-as-determiner
    match:
      numeral: {deprel: det, upos: NUM, head: noun, before: noun}
      noun: {upos: [NOUN, PROPN]}
    set:
      numeral: {deprel: nummod}
    examples:
      - before: |
          1 12 NUM 2 det
          2 uvas NOUN 0 root
        after: |
          1 12 NUM 2 nummod
          2 uvas NOUN 0 root
      - unchanged: |
          1 as DET 2 det
          2 uvas NOUN 0 root
