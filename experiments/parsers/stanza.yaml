description: >-
  Stanza's tagger and biaffine parser, small and from scratch, so that they train on a CPU.
  Needs "pip install stanza". For other sizes or pretrained vectors, copy this file and its script.
train: ["{python}", run_stanza.py, train, "{tags}", "{train}", "{model}", "{seed}"]
parse: ["{python}", run_stanza.py, parse, "{tags}", "{model}", "{input}", "{output}"]
fingerprint: ["{python}", -c, "from importlib.metadata import version; print(version('stanza'))"]
