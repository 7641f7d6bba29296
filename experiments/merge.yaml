title: Is plain merging worth it?
description: >-
  A small target treebank alone, merged with GSD as it is, and merged with GSD
  after the rules that harmonize suggest learns from the target's training part.
release: "2.5"
preset: quick
seeds: [1, 2, 3]
overlap: drop-test
studies:
  - train: Chinese-GSD
    conditions:
      target-only: &hk {data: Chinese-HK, split: test, sentences: odd}
      merged: [Chinese-GSD, *hk]
      merged-converted: [{data: Chinese-GSD, suggest: *hk}, *hk]
    tests: [{data: Chinese-HK, sentences: even}]

  - train: Korean-GSD
    conditions:
      target-only: &kaist {data: Korean-Kaist, split: dev}
      merged: [Korean-GSD, *kaist]
      merged-converted: [{data: Korean-GSD, suggest: *kaist}, *kaist]
    tests: [Korean-Kaist]
