description: >-
  Chinese classifiers: attach them to their numeral or determiner, not to the noun.
  For GSD, GSDSimp and PUD. The conversion is that of Dönicke, Yu and Kuhn (2020), with
  guards that leave a correctly attached classifier alone.
rules:
  - name: bare-classifier
    description: A classifier with no modifier, in front of its noun, acts as the determiner.
    match:
      clf: {deprel: clf, head: noun, before: noun}
      noun: {}
    without:
      - child: {head: clf}
    set:
      clf: {deprel: det}
    examples:
      - before: |
          1 借 VERB 0 root
          2 把 NOUN 3 clf
          3 傘 NOUN 1 obj
        after: |
          1 借 VERB 0 root
          2 把 NOUN 3 det
          3 傘 NOUN 1 obj
      - unchanged: |
          1 七 NUM 3 nummod
          2 把 NOUN 1 clf
          3 傘 NOUN 0 root

  - name: classifier-under-modifier
    description: The classifier's only modifier attaches to the noun, and the classifier to the modifier.
    match:
      clf: {deprel: clf, head: noun}
      modifier: {head: clf, before: clf, deprel: {not: clf}}
      noun: {deprel: {not: clf}}
    without:
      - other: {head: clf}
      - clf: {after: noun}
        noun: {upos: [NUM, DET]}
    set:
      modifier: {head: noun}
      clf: {head: modifier}
    examples:
      - before: |
          1 七 NUM 2 nummod
          2 把 NOUN 3 clf
          3 傘 NOUN 0 root
        after: |
          1 七 NUM 3 nummod
          2 把 NOUN 1 clf
          3 傘 NOUN 0 root
      - unchanged: |
          1 七 NUM 4 nummod
          2 大 ADJ 3 amod
          3 把 NOUN 1 clf
          4 傘 NOUN 0 root
