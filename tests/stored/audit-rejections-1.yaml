version: 1
rules:
  - name: lemma-4dd3d0d32a
    id: lemma-4dd3d0d32a
    enabled: false
    description: '"newts" in s10: lemma newts → newt'
    evidence: 8 of 8 like cases have the lemma "newt" ("newts", NOUN)
    match:
      w: {id: 3, form: newts, comment.text: the shy newts helped the seal near the newt, lemma: newts}
    set:
      w: {lemma: newt}

  - name: upos-00ea0881a8
    id: upos-00ea0881a8
    enabled: false
    description: '"wet" in s20: upos NOUN → ADJ'
    evidence: 28 of 28 like cases have ADJ ("wet")
    match:
      w: {id: 2, form: wet, comment.text: the wet seals lifted the wasp near the seal, upos: NOUN}
    set:
      w: {upos: ADJ}

  - name: deprel-32853542fb
    id: deprel-32853542fb
    enabled: false
    description: '"hare" in s50: deprel iobj → obl'
    evidence: '5 of 5 like cases have obl ("hare", after its head; head: VERB; marker: "near")'
    match:
      w: {id: 9, form: hare, comment.text: the wet moles kicked the crab near the hare, deprel: iobj}
    set:
      w: {deprel: obl}

  - name: feats-b9a2073bb2
    id: feats-b9a2073bb2
    enabled: false
    description: '"wasp" in s30: feats _ → Number=Sing'
    evidence: 18 of 18 like cases have Number=Sing ("wasp", NOUN)
    match:
      w: {id: 6, form: wasp, comment.text: the old lynxs kicked the wasp near the seal, feats: _}
    set:
      w: {feats: Number=Sing}

  - name: head-6ac9c02a95
    id: head-6ac9c02a95
    enabled: false
    description: '"the" in s40: head 9 → 6'
    evidence: 268 of 269 like cases attach to the nearest NOUN after them (det, "the")
    match:
      w: {id: 5, form: the, comment.text: the red hares greeted the goat near the mole, head: old_head}
      old_head: {id: 9, form: mole}
      new_head: {id: 6, form: goat}
    set:
      w: {head: new_head}
