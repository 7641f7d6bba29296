title: Learned rules against the MBD paper's rules
description: >-
  Each model is trained on the source alone. Rules are
  learned from Kaist's dev file, or from a target's odd-numbered sentences; the even-numbered ones
  are the test. The first test of a study is the target, and the others show the cost.
release: "2.5"
preset: quick
seeds: [1, 2, 3]
overlap: drop-test
studies:
  - name: Chinese-GSD to HK
    conditions:
      original: Chinese-GSD
      converted: {data: Chinese-GSD, rules: zh_clf}
      suggested: {data: Chinese-GSD, suggest: {data: Chinese-HK, split: test, sentences: odd}}
    tests: [{data: Chinese-HK, sentences: even}, Chinese-GSD, Chinese-PUD]

  - name: Chinese-GSDSimp to CFL
    conditions:
      original: Chinese-GSDSimp
      converted: {data: Chinese-GSDSimp, rules: zh_clf}
      suggested: {data: Chinese-GSDSimp, suggest: {data: Chinese-CFL, split: test, sentences: odd}}
    tests: [{data: Chinese-CFL, sentences: even}, Chinese-GSDSimp]

  - name: Korean-GSD to Kaist
    conditions:
      original: Korean-GSD
      converted: &ko_aux {data: Korean-GSD, rules: ko_aux}
      suggested: &for_kaist {data: Korean-GSD, suggest: {data: Korean-Kaist, split: dev}}
    tests: [Korean-Kaist, Korean-GSD]

  - name: Korean-GSD to PUD
    conditions:
      original: Korean-GSD
      converted: *ko_aux
      suggested: &for_pud {data: Korean-GSD, suggest: {data: Korean-PUD, split: test, sentences: odd}}
    tests: [&pud {data: Korean-PUD, sentences: even}]

  # The Korean models again, on the treebanks that their rules were not learned for.
  - name: Korean cost of Kaist rules
    conditions: {original: Korean-GSD, suggested-for-Kaist: *for_kaist}
    tests: [*pud]

  - name: Korean cost of PUD rules
    conditions: {original: Korean-GSD, suggested-for-PUD: *for_pud}
    tests: [Korean-Kaist, Korean-GSD]
