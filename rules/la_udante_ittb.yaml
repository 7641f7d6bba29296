description: >-
  Latin: what ITTB needs after la_udante.
  It splits the full stop off abbreviations, and gives sum the features that its XPOS encodes.
language: la
rules:
  - name: abbreviation-stop
    match:
      w: {upos: {not: PUNCT}}
    split: {word: w, into: [w, stop], regex: '(.*[^.])(\.)'}
    set:
      w: {xpos: _}
      stop: {lemma: ., upos: PUNCT, deprel: punct}
    examples:
      - before: 1 cap. NOUN 0 root
        after: |
          1 cap NOUN 0 root misc=SpaceAfter=No
          2 . PUNCT 1 punct lemma=.

  - name: finite-sum
    description: XPOS has the mood (mod), the tense (tem), and person with number (gen).
    match:
      w: {lemma: sum, feats.VerbForm: Fin, feats.Mood: _}
    map:
      - from: {copy: w.xpos, replace: {'.*mod(.).*': '\1'}}
        to: w.feats.Mood
        rows: [[A, Ind], [B, Sub], [C, Imp]]
      - from: {copy: w.xpos, replace: {'.*tem(.).*': '\1'}}
        to: [w.feats.Tense, w.feats.Aspect]
        rows: [[1, Pres, Imp], [2, Past, Imp], [3, Fut, Imp], [4, Past, Perf], [5, Pqp, Perf], [6, Fut, Perf]]
      - from: {copy: w.xpos, replace: {'.*gen(.).*': '\1'}}
        to: w.feats.Person
        rows: [[4, 1], [5, 2], [6, 3], [7, 1], [8, 2], [9, 3]]
    examples:
      - before: 1 esset AUX 0 root lemma=sum xpos=N3|modB|tem2|gen6 feats=VerbForm=Fin
        after: 1 esset AUX 0 root lemma=sum xpos=N3|modB|tem2|gen6 feats=Aspect=Imp|Mood=Sub|Person=3|Tense=Past|VerbForm=Fin

  - name: aspect-of-esse
    match:
      w: {form: esse, feats.VerbForm: Inf}
    set:
      w: {feats.Aspect: Imp}
    examples:
      - before: 1 esse AUX 0 root feats=VerbForm=Inf
        after: 1 esse AUX 0 root feats=Aspect=Imp|VerbForm=Inf

  - name: infinitives-are-not-nominal
    match:
      w: {feats.VerbForm: Inf}
    set:
      w: {feats: {drop: "InflClass[nominal]"}}
    examples:
      - before: 1 esse AUX 0 root feats=InflClass[nominal]=Ind|VerbForm=Inf
        after: 1 esse AUX 0 root feats=VerbForm=Inf

  - name: adverbs-tagged-as-locatives
    description: An adverb that heads a clause, such as amplius, is tagged as a noun in the locative.
    match:
      w: {upos: NOUN, feats.Case: Loc, feats.Gender: _, feats.InflClass: _}
    set:
      w: {upos: ADV, feats: {drop: [Case, Number]}}
    examples:
      - before: 1 primo NOUN 0 root feats=Case=Loc|Number=Sing
        after: 1 primo ADV 0 root

  - name: indeclinable-nihil
    match:
      w: {lemma: nihil, upos: PRON}
    set:
      w: {feats: {drop: [Gender, Number]}}
    examples:
      - before: 1 nihil PRON 0 root lemma=nihil feats=Case=Nom|Gender=Neut|Number=Sing
        after: 1 nihil PRON 0 root lemma=nihil feats=Case=Nom

  - name: written-numbers-are-cardinals
    match:
      w: {upos: NUM, feats.NumForm: Digit}
    set:
      w: {feats.NumType: Card}
    examples:
      - before: 1 12 NUM 0 root feats=NumForm=Digit
        after: 1 12 NUM 0 root feats=NumForm=Digit|NumType=Card

  - name: roman-numerals
    description: The published files also call Arabic figures Roman. This rule leaves those as Digit.
    match:
      w: {upos: NUM, feats.NumForm: Digit, form: {regex: "[iuvxlcdm]+"}}
    set:
      w: {feats.NumForm: Roman}
    examples:
      - before: 1 xiu NUM 0 root feats=NumForm=Digit
        after: 1 xiu NUM 0 root feats=NumForm=Roman
