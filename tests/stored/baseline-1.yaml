version: 1
accepted:
- Synthetic, mbd cc
- Synthetic-North and Synthetic-South, attachment cc
- Synthetic-North and Synthetic-South, label nmod/obl
- Synthetic-North and Synthetic-South, tag AUX/VERB
- Synthetic-North and Synthetic-South, theta
- Synthetic-North, lacks relation obl
- Synthetic-North, lacks tag AUX
