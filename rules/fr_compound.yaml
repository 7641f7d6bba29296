description: >-
  French compound: label a noun that modifies the noun before it nmod.
  For ParTUT, Spoken and PUD; GSD and Sequoia already do so. Compounds with the head on the right,
  which are mostly English names and prefixes, stay as they are.
rules:
  - name: noun-after-noun
    match:
      modifier: {deprel: compound, upos: NOUN, head: noun, after: noun}
      noun: {upos: NOUN}
    set:
      modifier: {deprel: nmod}
    examples:
      - before: |
          1 une DET 2 det
          2 pause NOUN 0 root
          3 goûter NOUN 2 compound
        after: |
          1 une DET 2 det
          2 pause NOUN 0 root
          3 goûter NOUN 2 nmod
      - unchanged: |
          1 mini NOUN 2 compound
          2 golf NOUN 0 root
