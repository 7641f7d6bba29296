description: >-
  Latin: what PROIEL needs after la_udante.
  It splits nonne and fused dates, and adds the features of adpositions and possessives. PROIEL has no
  punctuation, so abbreviations lose their full stops, and the text changes with them. An ambiguous
  gender such as Masc,Neut is resolved only where a noun that the word agrees with shows it.
language: la
rules:
  - name: nonne
    match:
      w: {lemma: nonne}
    split: {word: w, into: [w, ne], regex: "([Nn]on)(ne)", token: true}
    set:
      w: {lemma: non, upos: PART, feats: Polarity=Neg}
      ne: {lemma: ne, upos: PART, feats: PartType=Int, head: {copy: w}, deprel: discourse}
    examples:
      - before: |
          1 nonne ADV 2 advmod lemma=nonne
          2 cenas VERB 0 root
        after: |
          1-2 nonne
          1 non PART 3 advmod lemma=non feats=Polarity=Neg
          2 ne PART 3 discourse lemma=ne feats=PartType=Int
          3 cenas VERB 0 root

  - name: fused-date
    description: a.d.xiiii is three words.
    match:
      w: {}
    split: {word: w, into: [w, day, number], regex: '(a)\.(d)\.(\w+)'}
    change_text: true
    set:
      day: {lemma: dies, upos: NOUN, deprel: fixed}
      number: {lemma: {copy: number.form}, upos: NUM, feats: NumForm=Roman|NumType=Card, deprel: fixed}
    examples:
      - before: 1 a.d.iii ADV 0 root
        after: |
          1 a ADV 0 root
          2 d NOUN 1 fixed lemma=dies
          3 iii NUM 1 fixed lemma=iii feats=NumForm=Roman|NumType=Card

  - name: fused-day-and-month
    match:
      w: {}
    split: {word: w, into: [w, month], regex: '([Kk]al|[Nn]on|[Ii]d)\.(\w+)\.?'}
    change_text: true
    set:
      month: {lemma: {copy: month.form}, upos: ADJ, head: {copy: w}, deprel: {copy: w}}
    examples:
      - before: |
          1 iii ADV 0 root
          2 Id.Mart. ADV 1 fixed
        after: |
          1 iii ADV 0 root
          2 Id ADV 1 fixed
          3 Mart ADJ 1 fixed lemma=Mart

  - name: abbreviation-stop
    match:
      w: {form: {regex: '\w+\.'}}
    set:
      w: {form: {replace: {'\.': ""}}, feats.Abbr: Yes, misc.DeletedPunct: .}
    examples:
      - before: 1 Kal. ADV 0 root
        after: 1 Kal ADV 0 root feats=Abbr=Yes misc=DeletedPunct=.

  - name: prepositions
    match:
      w: {upos: ADP, feats.AdpType: _}
    set:
      w: {feats.AdpType: Prep}
    examples:
      - before: 1 in ADP 0 root
        after: 1 in ADP 0 root feats=AdpType=Prep

  - name: degrees
    description: The positive is unmarked, and the superlative is absolute.
    match:
      w: {}
    map:
      from: w.feats.Degree
      to: w.feats.Degree
      rows: [[Pos, _], [Sup, Abs]]
    examples:
      - before: 1 optimus ADJ 0 root feats=Degree=Sup
        after: 1 optimus ADJ 0 root feats=Degree=Abs

  - name: possessives
    description: Person and number are those of the possessor.
    match:
      w: {upos: DET}
    map:
      from: w.lemma
      to: ["w.feats.Person[psor]", "w.feats.Number[psor]"]
      rows: [[meus, 1, Sing], [tuus, 2, Sing], [suus, 3, _], [noster, 1, Plur], [vester, 2, Plur]]
    set:
      w: {feats.PronType: Prs, feats.Person: _}
    examples:
      - before: 1 mea DET 0 root lemma=meus feats=Person=1
        after: 1 mea DET 0 root lemma=meus feats=Number[psor]=Sing|Person[psor]=1|PronType=Prs

  - name: second-person-has-no-gender
    match:
      w: {upos: PRON, lemma: [tu, vos]}
    set:
      w: {feats.Gender: _}
    examples:
      - before: 1 te PRON 0 root lemma=tu feats=Gender=Masc
        after: 1 te PRON 0 root lemma=tu

  - name: more-pronominal-types
    match:
      w: {}
    map:
      from: [w.lemma, w.upos]
      to: [w.upos, w.feats.PronType, w.feats.Person]
      rows:
        - [ipse, PRON, DET, Dem, _]
        - [is, DET, DET, Dem, ""]
        - [is, ADJ, PRON, Prs, 3]
        - [nullus, ADJ, DET, Ind, ""]
        - [nullus, DET, DET, Ind, ""]
        - [quisque, ADJ, DET, Ind, ""]
    examples:
      - before: 1 ipse PRON 0 root lemma=ipse feats=Person=3|PronType=Prs
        after: 1 ipse DET 0 root lemma=ipse feats=PronType=Dem

  - name: relative-conjunctions
    match:
      w: {upos: SCONJ, lemma: [quam, quod]}
    set:
      w: {feats.PronType: Rel}
    examples:
      - before: 1 quam SCONJ 0 root lemma=quam
        after: 1 quam SCONJ 0 root lemma=quam feats=PronType=Rel

  - name: gender-by-agreement
    match:
      w: {upos: [ADJ, DET, NUM, VERB], feats.Gender: {regex: "_|.*,.*"}, feats.Case: {same: noun, not: _}, head: noun}
      noun: {upos: [NOUN, PROPN], feats.Gender: [Masc, Fem, Neut], feats.Number: {same: w}}
    set:
      w: {feats.Gender: {copy: noun}}
    examples:
      - before: |
          1 omnes DET 2 det feats=Case=Nom|Gender=Fem,Masc
          2 caprae NOUN 0 root feats=Case=Nom|Gender=Fem
        after: |
          1 omnes DET 2 det feats=Case=Nom|Gender=Fem
          2 caprae NOUN 0 root feats=Case=Nom|Gender=Fem
