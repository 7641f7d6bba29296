description: >-
  spaCy's morphologizer and parser, from scratch. They read only the forms, so gold tags change nothing
  but UPOS. Needs "pip install spacy". For other settings, copy this file and its script.
train: ["{python}", run_spacy.py, train, "{train}", "{model}", "{seed}"]
parse: ["{python}", run_spacy.py, parse, "{tags}", "{model}", "{input}", "{output}"]
fingerprint: ["{python}", -c, "from importlib.metadata import version; print(version('spacy'))"]
