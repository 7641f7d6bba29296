description: >-
  Portuguese compound: use expl for reflexive clitics and nmod for prepositional phrases.
  For PUD and Bosque. PUD's compound inside names stays, since the tags do not say which word heads them.
rules:
  - name: reflexive-clitic
    match:
      clitic: {deprel: "compound:prt", upos: PRON}
    set:
      clitic: {deprel: expl}
    examples:
      - before: |
          1 Não ADV 3 advmod
          2 se PRON 3 compound:prt
          3 queixa VERB 0 root
        after: |
          1 Não ADV 3 advmod
          2 se PRON 3 expl
          3 queixa VERB 0 root

  - name: prepositional-phrase
    match:
      preposition: {deprel: compound, upos: ADP, head: head, just_after: head}
      head: {upos: NOUN}
      noun: {deprel: compound, upos: NOUN, head: head, just_after: preposition}
    set:
      preposition: {head: noun, deprel: case}
      noun: {deprel: nmod}
    examples:
      - before: |
          1 colher NOUN 0 root
          2 de ADP 1 compound
          3 pau NOUN 1 compound
        after: |
          1 colher NOUN 0 root
          2 de ADP 3 case
          3 pau NOUN 1 nmod
      - unchanged: |
          1 peixe NOUN 0 root
          2 espada NOUN 1 compound
