# Learned by harmonize suggest (checksum dc924ddc). Review and edit freely.
version: 1
description: Moves Synthetic-North to the conventions of Synthetic-South.
rules:
  - name: nmod-to-obl-VERB
    description: Relabel nmod as obl where the head's upos is VERB.
    evidence: Changes 233 words. In this context Synthetic-North has nmod 233 times and obl 0 times; Synthetic-South
      has them 0 and 231 times. Held-out G = 156.
    match:
      word: {udeprel: nmod, head: head}
      head: {upos: VERB}
    set:
      word: {deprel: obl}
    examples:
    - before: |
        1 she PRON 2 nsubj
        2 painted VERB 0 root
        3 this DET 4 det
        4 goat NOUN 2 obj
        5 from ADP 7 case
        6 the DET 7 det
        7 harbour NOUN 2 nmod
        8 . PUNCT 2 punct
      after: |
        1 she PRON 2 nsubj
        2 painted VERB 0 root
        3 this DET 4 det
        4 goat NOUN 2 obj
        5 from ADP 7 case
        6 the DET 7 det
        7 harbour NOUN 2 obl
        8 . PUNCT 2 punct

  - name: VERB-to-AUX-aux
    description: Retag VERB as AUX where the word's udeprel is aux.
    evidence: Changes 228 words. In this context Synthetic-North has VERB 228 times and AUX 0 times; Synthetic-South
      has them 0 and 223 times. Held-out G = 164.
    match:
      word: {upos: VERB, udeprel: aux}
    set:
      word: {upos: AUX}
    examples:
    - before: |
        1 he PRON 3 nsubj
        2 had VERB 3 aux
        3 painted VERB 0 root
        4 every DET 5 det
        5 sailor NOUN 3 obj
        6 . PUNCT 3 punct
      after: |
        1 he PRON 3 nsubj
        2 had AUX 3 aux
        3 painted VERB 0 root
        4 every DET 5 det
        5 sailor NOUN 3 obj
        6 . PUNCT 3 punct

  - name: cc-to-conj
    description: Attach cc to its sibling where the word is after the head; the sibling is after the word;
      the sibling's udeprel is conj.
    evidence: Changes 208 words. In this context Synthetic-North has the higher attachment 208 times and
      the lower attachment 0 times; Synthetic-South has them 0 and 178 times. Held-out G = 467.
    match:
      word: {udeprel: cc, head: head, after: head}
      head: {}
      sibling: {head: head, udeprel: conj, nearest_after: word}
    set:
      word: {head: sibling}
    examples:
    - before: |
        1 he PRON 2 nsubj
        2 moved VERB 0 root
        3 every DET 4 det
        4 violin NOUN 2 obj
        5 or CCONJ 4 cc
        6 the DET 7 det
        7 baker NOUN 4 conj
        8 . PUNCT 2 punct
      after: |
        1 he PRON 2 nsubj
        2 moved VERB 0 root
        3 every DET 4 det
        4 violin NOUN 2 obj
        5 or CCONJ 7 cc
        6 the DET 7 det
        7 baker NOUN 4 conj
        8 . PUNCT 2 punct
