description: >-
  Arabic compound: join numerals with nummod, as PADT and PUD do.
  For NYUAD, from the description in Dönicke, Yu and Kuhn (2020). It has been run on PUD, which it leaves
  alone, and not on NYUAD itself. PUD's particles labelled compound:prt stay as they are, since that
  description does not say what the other treebanks do with them.
rules:
  - name: numeral-after-numeral
    match:
      second: {deprel: compound, upos: NUM, head: first, after: first}
      first: {upos: NUM}
    set:
      second: {deprel: nummod}
    examples:
      - before: |
          1 سبعة NUM 0 root
          2 آلاف NUM 1 compound
        after: |
          1 سبعة NUM 0 root
          2 آلاف NUM 1 nummod
      - unchanged: |
          1 سوف PART 2 compound:prt
          2 نطبخ VERB 0 root
