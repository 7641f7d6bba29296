description: >-
  Chinese verb compounds: label directional, resultative and extent complements as compound subtypes.
  For GSD, GSDSimp and PUD, which label them mark. Coverbs after a verb (為, 於, 在, 至) introduce an
  argument and need a new structure, and verb-object compounds need a lexicon, so both stay as they are.
rules:
  - name: directional
    match:
      complement:
        udeprel: mark
        upos: VERB
        form: {regex: "[上下出起回進进過过][來来去]|[上下出起回來来去]"}
        head: verb
        just_after: verb
      verb: {upos: VERB}
    set:
      complement: {deprel: "compound:dir"}
    examples:
      - before: |
          1 爬 VERB 0 root
          2 出來 VERB 1 mark
        after: |
          1 爬 VERB 0 root
          2 出來 VERB 1 compound:dir

  - name: resultative
    match:
      complement: {udeprel: mark, upos: VERB, form: [到, 成, 完, 住, 掉, 好, 見, 见], head: verb, just_after: verb}
      verb: {upos: VERB}
    set:
      complement: {deprel: "compound:vv"}
    examples:
      - before: |
          1 烤 VERB 0 root
          2 完 VERB 1 mark
        after: |
          1 烤 VERB 0 root
          2 完 VERB 1 compound:vv
      - unchanged: |
          1 生 VERB 0 root
          2 於 VERB 1 mark
          3 春天 NOUN 1 obj

  - name: extent
    match:
      particle: {udeprel: mark, deprel: {not: "mark:adv"}, upos: PART, form: 得, head: verb, just_after: verb}
      verb: {upos: [VERB, ADJ]}
    set:
      particle: {deprel: "compound:ext"}
    examples:
      - before: |
          1 爬 VERB 0 root
          2 得 PART 1 mark:comp
          3 慢 ADJ 1 xcomp
        after: |
          1 爬 VERB 0 root
          2 得 PART 1 compound:ext
          3 慢 ADJ 1 xcomp
