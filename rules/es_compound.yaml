description: >-
  Spanish compound: use expl for reflexive clitics and nmod for prepositional phrases, as in dates.
  For PUD and AnCora. The clitic gets no subtype, since PUD does not say which of its uses it has.
  Verb idioms (llevar a cabo), and AnCora's and GSD's clitics labelled obj or iobj, stay as they are.
rules:
  - name: reflexive-clitic
    match:
      clitic: {deprel: "compound:prt", upos: PRON}
    set:
      clitic: {deprel: expl}
    examples:
      - before: |
          1 Se PRON 2 compound:prt
          2 queja VERB 0 root
        after: |
          1 Se PRON 2 expl
          2 queja VERB 0 root

  - name: prepositional-phrase
    match:
      noun: {deprel: compound, upos: [NOUN, PROPN, NUM], head: head, after: head}
      head: {upos: [NOUN, PROPN, NUM]}
      preposition: {udeprel: case, head: noun}
    set:
      noun: {deprel: nmod}
    examples:
      - before: |
          1 31 NUM 0 root
          2 de ADP 3 case
          3 abril NOUN 1 compound
        after: |
          1 31 NUM 0 root
          2 de ADP 3 case
          3 abril NOUN 1 nmod
      - unchanged: |
          1 coche NOUN 0 root
          2 cama NOUN 1 compound
