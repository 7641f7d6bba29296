description: >-
  Korean auxiliaries, as ko_aux, but adding no validator error.
  For GSD and PUD. In GSD it converts only the auxiliaries that UD lists for Korean, and makes the stem
  their lemma, as later releases do. Other verbs joined by flat, such as 되 and 보, stay as they are.
language: ko
keep_valid: true
rules:
  - name: flat-to-aux
    description: GSD joins a main verb and its auxiliary with flat. The old lemma is kept in MISC.
    match:
      auxiliary: {deprel: flat, upos: VERB, xpos: {regex: 'VX(\+.*)?'}, lemma: {regex: '[있않하싶](\+.*)?'}, head: verb}
      verb: {upos: VERB}
    move: {from: auxiliary, to: verb}
    set:
      auxiliary: {deprel: aux, upos: AUX, lemma: {replace: {'\+.*': ""}}, misc.OrigLemma: {copy: auxiliary.lemma}}
    examples:
      - before: |
          1 굽고 VERB 0 root
          2 싶다 VERB 1 flat lemma=싶+다 xpos=VX+EF
        after: |
          1 굽고 VERB 0 root
          2 싶다 AUX 1 aux lemma=싶 xpos=VX+EF misc=OrigLemma=싶+다
      - unchanged: |
          1 구워 VERB 0 root
          2 본다 VERB 1 flat lemma=보+ㄴ다 xpos=VX+EF

  - name: reversed-aux
    description: PUD makes the auxiliary the head and labels the main verb aux. In a chain, the first verb rises.
    match:
      auxiliary: {upos: VERB}
      verb: {deprel: aux, upos: VERB, head: auxiliary, before: auxiliary}
    without:
      - earlier: {deprel: aux, upos: VERB, head: verb, before: verb}
      - rival: {deprel: aux, upos: VERB, head: auxiliary, before: auxiliary}
    swap: [verb, auxiliary]
    move: {from: auxiliary, to: verb}
    set:
      auxiliary: {upos: AUX}
    examples:
      - before: |
          1 감자를 NOUN 4 obj
          2 굽고 VERB 3 aux
          3 싶지 VERB 4 aux
          4 않다 VERB 0 root
        after: |
          1 감자를 NOUN 2 obj
          2 굽고 VERB 0 root
          3 싶지 AUX 2 aux
          4 않다 AUX 2 aux
      - unchanged: |
          1 굽고 VERB 0 root
          2 싶다 AUX 1 aux
