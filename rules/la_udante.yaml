description: >-
  Latin morphology and enclitics: move ITTB, LLCT or PROIEL toward the conventions of UDante.
  That is all that LLCT needs; chain la_udante_ittb or la_udante_proiel after it. The changes follow the files that
  Gamba and Zeman (2023) published for UD 2.10. Most of their changes to tags and syntax are left out.
language: la
rules:
  - name: enclitic-cum
    description: nobiscum and vobiscum are a pronoun and a postposition.
    match:
      w: {}
    split: {word: w, into: [w, cum], regex: "([NnUuVv]obis)(cum)", token: true}
    map:
      from: {copy: w.form, case: lower}
      to: [w.lemma, w.feats]
      rows:
        - [nobiscum, nos, Case=Abl|Number=Plur|Person=1|PronType=Prs]
        - [uobiscum, uos, Case=Abl|Number=Plur|Person=2|PronType=Prs]
        - [vobiscum, vos, Case=Abl|Number=Plur|Person=2|PronType=Prs]
    set:
      w: {upos: PRON}
      cum: {lemma: cum, upos: ADP, feats: AdpType=Post, deprel: case}
    examples:
      - before: |
          1 cenat VERB 0 root
          2 nobiscum NOUN 1 obl
        after: |
          1 cenat VERB 0 root
          2-3 nobiscum
          2 nobis PRON 1 obl lemma=nos feats=Case=Abl|Number=Plur|Person=1|PronType=Prs
          3 cum ADP 2 case lemma=cum feats=AdpType=Post

  - name: aspect-from-tense
    description: Where a verb has a tense and no aspect, the tense implies one.
    match:
      w: {upos: [VERB, AUX], feats.Aspect: _}
    map:
      from: w.feats.Tense
      to: w.feats.Aspect
      rows: [[Pres, Imp], [Fut, Imp], [Pqp, Perf]]
    examples:
      - before: 1 cenat VERB 0 root feats=Tense=Pres
        after: 1 cenat VERB 0 root feats=Aspect=Imp|Tense=Pres

  - name: prospective-participles
    description: Gerunds, gerundives and future participles are all participles with prospective aspect.
    match:
      w: {any: [{feats.VerbForm: [Ger, Gdv]}, {feats.VerbForm: Part, feats.Tense: Fut}]}
    map:
      from: [w.feats.VerbForm, w.upos]
      to: [w.feats.Voice, w.feats.Gender, w.feats.Number]
      rows:
        - [Ger, VERB, Pass, Neut, Sing]
        - [Ger, AUX, "", Neut, Sing]
        - [Gdv, VERB, Pass, "", ""]
        - [Part, VERB, "", "", ""]
        - [Part, AUX, "", "", ""]
    set:
      w: {feats.VerbForm: Part, feats.Aspect: Prosp}
    examples:
      - before: 1 cenandi VERB 0 root feats=Case=Gen|VerbForm=Ger
        after: 1 cenandi VERB 0 root feats=Aspect=Prosp|Case=Gen|Gender=Neut|Number=Sing|VerbForm=Part|Voice=Pass

  - name: only-finite-verbs-have-tense
    needs: [aspect-from-tense, prospective-participles]
    match:
      w: {feats.VerbForm: [Inf, Part], feats.Tense: {not: _}}
    set:
      w: {feats: {drop: Tense}}
    examples:
      - before: 1 cenare VERB 0 root feats=Aspect=Imp|Tense=Pres|VerbForm=Inf
        after: 1 cenare VERB 0 root feats=Aspect=Imp|VerbForm=Inf

  - name: sum-has-no-voice
    match:
      w: {lemma: sum, feats.Voice: Act}
    set:
      w: {feats.Voice: _}
    examples:
      - before: 1 est AUX 0 root lemma=sum feats=Voice=Act
        after: 1 est AUX 0 root lemma=sum

  - name: personal-pronouns
    description: They have a person. The first person and the reflexive have no gender.
    match:
      w: {upos: PRON}
    map:
      from: w.lemma
      to: [w.feats.Person, w.feats.Gender]
      rows: [[ego, 1, _], [nos, 1, _], [tu, 2, ""], [uos, 2, ""], [vos, 2, ""], [se, 3, _], [is, 3, ""], [seipsum, 3, ""]]
    set:
      w: {feats.PronType: Prs}
    examples:
      - before: 1 mihi PRON 0 root lemma=ego feats=Gender=Masc
        after: 1 mihi PRON 0 root lemma=ego feats=Person=1|PronType=Prs

  - name: pronominal-types
    match:
      w: {upos: [DET, PRON, ADJ]}
    map:
      from: {copy: w.lemma, replace: {v: u}}
      to: [w.feats.PronType, w.feats.NumType, w.feats.Polarity]
      rows:
        - [hic, Dem, "", ""]
        - [ille, Dem, "", ""]
        - [iste, Dem, "", ""]
        - [idem, Dem, "", ""]
        - [ipse, Dem, "", ""]
        - [talis, Dem, "", ""]
        - [tantus, Dem, "", ""]
        - [huiusmodi, Dem, "", ""]
        - [omnis, Tot, "", ""]
        - [totus, Tot, "", ""]
        - [cunctus, Tot, "", ""]
        - [uniuersus, Tot, "", ""]
        - [unusquisque, Tot, "", ""]
        - [ambo, Tot, Card, ""]
        - [alius, Con, "", ""]
        - [alter, Con, "", ""]
        - [ceterus, Con, "", ""]
        - [solus, Con, "", ""]
        - [aliquis, Ind, "", ""]
        - [aliqualis, Ind, "", ""]
        - [quidam, Ind, "", ""]
        - [quisquam, Ind, "", ""]
        - [quispiam, Ind, "", ""]
        - [nonnullus, Ind, "", ""]
        - [ullus, Ind, "", ""]
        - [multus, Ind, Card, ""]
        - [paucus, Ind, Card, ""]
        - [aliquot, Ind, Card, ""]
        - [nihil, Ind, "", Neg]
        - [nemo, Ind, "", Neg]
        - [quicumque, Rel, "", ""]
        - [quisquis, Rel, "", ""]
        - [qualis, Rel, "", ""]
    examples:
      - before: 1 multi ADJ 0 root lemma=multus
        after: 1 multi ADJ 0 root lemma=multus feats=NumType=Card|PronType=Ind

  - name: pronominal-adjectives
    description: An adjective with a pronominal type is a determiner, or a pronoun if it is negative.
    needs: [pronominal-types]
    match:
      w: {upos: ADJ, feats.PronType: {not: _}}
    map:
      from: w.feats.Polarity
      to: w.upos
      rows: [[_, DET], [Neg, PRON]]
    examples:
      - before: 1 omnes ADJ 0 root feats=PronType=Tot
        after: 1 omnes DET 0 root feats=PronType=Tot

  - name: determiners-are-det
    match:
      w: {upos: DET, deprel: amod, feats.PronType: {not: _}}
    without:
      - dependent: {head: w}
    set:
      w: {deprel: det}
    examples:
      - before: |
          1 omnes DET 2 amod feats=PronType=Tot
          2 caprae NOUN 0 root
        after: |
          1 omnes DET 2 det feats=PronType=Tot
          2 caprae NOUN 0 root

  - name: numerals-in-words
    match:
      w: {upos: NUM, feats.NumForm: _, form: {not: {regex: "(?i)[ivxlcdm]+|.*[0-9].*"}}}
    set:
      w: {feats.NumForm: Word, feats.NumType: Card}
    examples:
      - before: 1 tres NUM 0 root
        after: 1 tres NUM 0 root feats=NumForm=Word|NumType=Card

  - name: adverbs-of-place
    match:
      w: {upos: ADV, deprel: advmod, lemma: [alibi, hic, hinc, huc, ibi, ibidem, inde, procul, ubi, ubicumque, ubique, unde, undique]}
    set:
      w: {feats.AdvType: Loc}
    examples:
      - before: |
          1 ibi ADV 2 advmod lemma=ibi
          2 cenat VERB 0 root
        after: |
          1 ibi ADV 2 advmod lemma=ibi feats=AdvType=Loc
          2 cenat VERB 0 root

  - name: adverbs-of-time
    match:
      w: {upos: ADV, deprel: advmod, lemma: [ante, hodie, iam, nunc, postea, prius, quando, quandoque, saepe, semper, tunc]}
    set:
      w: {feats.AdvType: Tim}
    examples:
      - before: |
          1 nunc ADV 2 advmod lemma=nunc
          2 cenat VERB 0 root
        after: |
          1 nunc ADV 2 advmod lemma=nunc feats=AdvType=Tim
          2 cenat VERB 0 root
