description: >-
  Korean auxiliaries: tag them AUX and attach them to the main verb as aux.
  For GSD and PUD. The conversion is that of Dönicke, Yu and Kuhn (2020). Apply it once:
  in chains of three verbs, a second run changes words that the published conversion leaves.
  It adds validator errors to GSD; ko_aux_valid adds none.
rules:
  - name: flat-to-aux
    description: GSD joins a main verb and its auxiliary with flat.
    match:
      auxiliary: {deprel: flat, upos: VERB, head: verb}
      verb: {upos: VERB}
    set:
      auxiliary: {deprel: aux, upos: AUX}
    examples:
      - before: |
          1 감자를 NOUN 2 obj
          2 굽고 VERB 0 root
          3 싶다 VERB 2 flat
        after: |
          1 감자를 NOUN 2 obj
          2 굽고 VERB 0 root
          3 싶다 AUX 2 aux
      - unchanged: |
          1 감자 NOUN 0 root
          2 구이 NOUN 1 flat

  - name: reversed-aux
    description: PUD makes the auxiliary the head and labels the main verb aux.
    match:
      verb: {deprel: aux, upos: VERB, head: auxiliary, before: auxiliary}
      auxiliary: {upos: VERB}
    swap: [verb, auxiliary]
    move: {from: auxiliary, to: verb}
    set:
      auxiliary: {upos: AUX}
    examples:
      - before: |
          1 감자를 NOUN 3 obj
          2 굽고 VERB 3 aux
          3 싶다 VERB 0 root
        after: |
          1 감자를 NOUN 2 obj
          2 굽고 VERB 0 root
          3 싶다 AUX 2 aux
      - unchanged: |
          1 굽고 VERB 0 root
          2 싶다 AUX 1 aux
