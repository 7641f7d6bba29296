title: Do the MBD paper's conversions help across treebanks?
description: >-
  Table 2 of Dönicke, Yu and Kuhn (2020), "Identifying and Handling Cross-Treebank
  Inconsistencies in UD": one run per model, with the sentences in file order.
release: "2.5"
seeds: [0]
studies:
  - conditions:
      original: Chinese-GSD
      converted: {data: Chinese-GSD, rules: zh_clf}
    tests: [Chinese-HK, Chinese-PUD]
    relations: [clf]
    published:
      Chinese-HK:
        las: {original: 48.14, converted: 50.25}
        clf: {original: 0, converted: 69.96}
      Chinese-PUD:
        las: {original: 54.97, converted: 51.51}
        clf: {original: 65.05, converted: 0}

  - conditions:
      original: Chinese-GSDSimp
      converted: {data: Chinese-GSDSimp, rules: zh_clf}
    tests: [Chinese-CFL]
    relations: [clf]
    published:
      Chinese-CFL:
        las: {original: 43.36, converted: 46.78}
        clf: {original: 0, converted: 84.34}

  - conditions:
      original: Korean-GSD
      converted: {data: Korean-GSD, rules: ko_aux}
    tests: [Korean-PUD, Korean-Kaist]
    relations: [aux]
    published:
      Korean-PUD:
        las: {original: 19.10, converted: 20.13}
        aux: {original: 0, converted: 0}
      Korean-Kaist:
        las: {original: 26.91, converted: 30.08}
        aux: {original: 0.93, converted: 63.53}
