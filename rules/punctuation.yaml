description: >-
  Any language: attach punctuation as the UD guidelines say.
  A mark goes to the unit that it sets off, to the following conjunct, or to the head of what a pair
  encloses, and never crosses an arc. A mark between two units stays if it hangs on either of them.
rules:
  - name: punctuation
    match:
      mark: {any: [{upos: PUNCT}, {udeprel: punct}]}
    fix_punctuation: matched
    examples:
      - before: |
          1 owls NOUN 9 nsubj
          2 , PUNCT 1 punct
          3 bats NOUN 1 conj
          4 ( PUNCT 9 punct
          5 small ADJ 6 amod
          6 ones NOUN 3 appos
          7 ) PUNCT 9 punct
          8 all ADV 9 advmod
          9 sleep VERB 0 root
          10 . PUNCT 8 punct
        after: |
          1 owls NOUN 9 nsubj
          2 , PUNCT 3 punct
          3 bats NOUN 1 conj
          4 ( PUNCT 6 punct
          5 small ADJ 6 amod
          6 ones NOUN 3 appos
          7 ) PUNCT 6 punct
          8 all ADV 9 advmod
          9 sleep VERB 0 root
          10 . PUNCT 9 punct
      - before: |
          1 owls NOUN 6 nsubj
          2 , PUNCT 6 punct
          3 which PRON 4 nsubj
          4 hunt VERB 1 acl
          5 , PUNCT 6 punct
          6 sleep VERB 0 root
        after: |
          1 owls NOUN 6 nsubj
          2 , PUNCT 4 punct
          3 which PRON 4 nsubj
          4 hunt VERB 1 acl
          5 , PUNCT 4 punct
          6 sleep VERB 0 root
