description: >-
  Latin coordination: attach the conjunction to the conjunct that it introduces.
  For Perseus and PROIEL, which hang it on the first conjunct. A conjunction that opens a sentence or
  the first conjunct is already right, and so is autem in second position.
rules:
  - name: conjunction-to-next-conjunct
    match:
      cc: {udeprel: cc, form: {not: autem}, head: first, after: first}
      first: {}
      second: {udeprel: conj, head: first, nearest_after: cc}
    set:
      cc: {head: second}
    examples:
      - before: |
          1 panis NOUN 0 root
          2 et CCONJ 1 cc
          3 caseus NOUN 1 conj
        after: |
          1 panis NOUN 0 root
          2 et CCONJ 3 cc
          3 caseus NOUN 1 conj
      - unchanged: |
          1 et CCONJ 2 cc
          2 panis NOUN 0 root
          3 et CCONJ 4 cc
          4 caseus NOUN 2 conj

  - name: enclitic-to-last-conjunct
    description: An enclitic follows the first word of its conjunct, so no conjunct may come after it.
    match:
      cc: {udeprel: cc, form: {regex: "-?(que|ve|ue)"}, head: first, after: first}
      first: {}
      last: {udeprel: conj, head: first, nearest_before: cc}
    without:
      - nested: {udeprel: conj, head: last}
    set:
      cc: {head: last}
    examples:
      - before: |
          1 panis NOUN 0 root
          2 caseus NOUN 1 conj
          3 que CCONJ 1 cc
        after: |
          1 panis NOUN 0 root
          2 caseus NOUN 1 conj
          3 que CCONJ 2 cc
