description: >-
  Galician coordination: label later conjuncts conj and attach the conjunction to the next one.
  For CTG, which hangs the conjunction on the first conjunct and has almost no conj. A conjunct is
  recognised by its tag or by the label dep. Conjuncts of unlike tags, and the middle items of a list
  that are labelled nmod or ccomp, cannot be told from modifiers and stay as they are.
rules:
  - name: conjunct-with-same-tag
    match:
      cc: {deprel: cc, upos: CCONJ, head: first, after: first}
      first: {}
      second: {head: first, nearest_after: cc, udeprel: {not: [punct, cc]}}
    without:
      - second: {upos: {not: {same: first}}, udeprel: {not: [dep, conj]}}
    set:
      cc: {head: second}
      second: {deprel: conj}
    examples:
      - before: |
          1 pan NOUN 0 root
          2 e CCONJ 1 cc
          3 queixo NOUN 1 nmod
        after: |
          1 pan NOUN 0 root
          2 e CCONJ 3 cc
          3 queixo NOUN 1 conj
      - unchanged: |
          1 pan NOUN 0 root
          2 e CCONJ 3 cc
          3 queixo NOUN 1 conj

  - name: middle-of-a-list
    match:
      middle: {deprel: dep, head: first, after: first, upos: {same: first}}
      first: {}
      last: {deprel: conj, head: first, after: middle}
      comma: {form: ",", after: first, before: middle}
    set:
      middle: {deprel: conj}
    examples:
      - before: |
          1 pan NOUN 0 root
          2 , PUNCT 1 punct
          3 mel NOUN 1 dep
          4 e CCONJ 5 cc
          5 queixo NOUN 1 conj
        after: |
          1 pan NOUN 0 root
          2 , PUNCT 1 punct
          3 mel NOUN 1 conj
          4 e CCONJ 5 cc
          5 queixo NOUN 1 conj
