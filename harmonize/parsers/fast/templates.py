"""What the tagger, the parser and the labeller look at.

A template is up to four ``slot.attribute`` joined by ``+``. A slot is a word near the decision, and
`attributes.Attribute` lists what is known about a word. Each combination of values that a template
meets gets weights of its own. To try a new feature, add a template here.
"""

# The word to tag, and those up to two places to its left and right. The tagger goes from left to
# right, so ``guess`` is the tag that it gave to an earlier word.
TAGGER_SLOTS = ("w", "l1", "l2", "r1", "r2")
TAGGER = """
    w.bias  w.form  w.shape  w.length  w.prefix1  w.prefix2  w.prefix3
    w.suffix1  w.suffix2  w.suffix3  w.suffix4  w.prefix1+w.length  w.suffix1+w.length
    l1.form  l2.form  r1.form  r2.form  l1.suffix1  r1.suffix1  l1.suffix2  r1.suffix2  r1.suffix3  r1.prefix1
    l1.shape+w.shape  w.shape+r1.shape  l1.form+w.form  w.form+r1.form  w.suffix1+r1.suffix1
    l1.guess  l1.guess+l2.guess  l1.guess+w.form  l1.guess+r1.form  l1.guess+w.suffix1  l1.guess+w.length
"""

# The top of the stack (s0 first), the front of the buffer (b0 first), and the dependents found so far:
# s0l is the leftmost dependent of s0, s0l2 the one next to it, and s0r the rightmost.
PARSER_SLOTS = (
    "s0",
    "s1",
    "s2",
    "b0",
    "b1",
    "b2",
    "b3",
    "s0l",
    "s0l2",
    "s0r",
    "s0r2",
    "s1l",
    "s1r",
    "b0l",
    "b0l2",
)
PARSER = """
    s0.form  s0.upos  s0.form+s0.upos  s1.form  s1.upos  s1.form+s1.upos  b0.form  b0.upos  b0.form+b0.upos
    b1.form  b1.upos  b2.form  s0l.form  s0r.form  s1r.form  s1l.form  b0l.form  b0l2.form

    s0.upos+b0.upos  s0.form+b0.upos  s0.upos+b0.form  s0.form+b0.form
    s0.form+s0.upos+b0.upos  s0.upos+b0.form+b0.upos
    s1.upos+s0.upos  s1.form+s0.upos  s1.upos+s0.form  s1.form+s0.form
    b0.upos+b1.upos  b0.form+b1.upos  b0.upos+b1.form

    s1.upos+s0.upos+b0.upos  s0.upos+b0.upos+b1.upos  b0.upos+b1.upos+b2.upos  s2.upos+s1.upos+s0.upos
    s1.upos+s0.upos+b0.form  s1.form+s0.upos+b0.upos  s1.upos+s0.form+b0.upos  s0.upos+b0.upos+b1.form
    s1.upos+s0.upos+b0.upos+b1.upos  s0.upos+b0.upos+b1.upos+b2.upos  s2.upos+s1.upos+s0.upos+b0.upos
    b0.upos+b1.upos+b2.upos+b3.upos

    s0.upos+s0l.upos+b0.upos  s0.upos+s0r.upos+b0.upos  s0.upos+b0.upos+b0l.upos
    s1.upos+s0.upos+s0l.upos  s1.upos+s0.upos+s0r.upos  s1.upos+s1r.upos+s0.upos  s1.upos+s1l.upos+s0.upos
    s0.upos+s0l.form+b0.upos  s0.upos+s0r.form+b0.upos  s0.upos+b0.upos+b0l.form
    s1.upos+s0.upos+s0l.form  s1.form+s0l.form  s0l.form+b0.form  s0.form+b0l.form  s0l.form+b0l.form
    s0.upos+s0l.upos+s0l2.upos  s0.upos+s0r.upos+s0r2.upos  b0.upos+b0l.upos+b0l2.upos
    s0.upos+s0l.upos+b0.upos+b0l.upos  s1.upos+s1l.upos+s0.upos+s0l.upos

    s0.upos+b0.upos+b0.distance  s0.form+b0.distance  b0.form+b0.distance
    s1.upos+s0.upos+s0.distance  s0.form+s0.distance  s1.form+s0.distance
    s0.upos+s0.lefts+s0.rights  s0.form+s0.lefts  b0.upos+b0.lefts  b0.form+b0.lefts
    s1.upos+s1.lefts+s1.rights
    s0.upos+b0.upos+b0.commas  s1.upos+s0.upos+s0.commas  s0.upos+b0.upos+b0.verbs
    s0.upos+b0.upos+b0.verbs_ahead

    s0.suffix1+s0.upos  b0.suffix1+b0.upos  s1.suffix1+s1.upos  b1.suffix1+b1.upos
    s0.suffix2+s0.upos  b0.suffix2+b0.upos  s1.suffix2+s1.upos  s0.suffix3  b0.suffix3
    s0.prefix1+s0.upos  b0.prefix1+b0.upos  s0.prefix3  b0.prefix3
    s0.suffix1+b0.suffix1  s1.suffix1+s0.suffix1  s0.suffix2+b0.suffix2  s1.suffix2+s0.suffix2
    s0.suffix1+s0.upos+b0.upos  s0.upos+b0.upos+b0.suffix1  s0.suffix2+b0.upos  s0.upos+b0.suffix2
    s0.suffix1+b0l.suffix1  s0.suffix1+b0.upos+b1.upos  s0.shape+b0.shape  s1.shape+s0.shape
    s0.length+s0.upos+b0.length+b0.upos
"""
# Added when the input has gold tags, which bring the other columns with them.
PARSER_MORPHOLOGY = """
    s0.lemma  b0.lemma  s1.lemma  s0.lemma+b0.upos  s0.upos+b0.lemma  s1.lemma+s0.upos
    s0.xpos  b0.xpos  b1.xpos  s1.xpos  s0.xpos+b0.xpos  s1.xpos+s0.xpos  s0.xpos+b0.upos  s0.upos+b0.xpos
    s0.xpos+b0.xpos+b1.xpos  s1.xpos+s0.xpos+b0.xpos
    s0.feats+s0.upos  b0.feats+b0.upos  s1.feats+s1.upos  s0.feats+b0.feats  s1.feats+s0.feats
    s0.upos+s0.case+b0.upos+b0.case  s1.upos+s1.case+s0.upos+s0.case  s0.case+b0.case+b1.upos+b1.case
    s0.upos+s0.agreement+b0.upos+b0.agreement  s1.upos+s1.agreement+s0.upos+s0.agreement
"""

# The word to label in a finished tree, its head and grandparent, its neighbours in the sentence, its
# first, second and last dependents, its head's first dependent, and its siblings on either side.
LABELLER_SLOTS = ("w", "h", "g", "l1", "r1", "first", "second", "last", "hfirst", "elder", "younger")
LABELLER = """
    w.upos+w.side  w.form+w.side  w.form+w.upos  h.form+w.side  w.form+h.form  w.shape+h.shape+w.side
    w.upos+h.upos+w.side  w.upos+h.upos+w.distance  w.form+h.upos+w.side  w.upos+h.form+w.side
    w.upos+h.upos+g.upos+w.side  w.upos+w.lefts+w.rights+w.side
    w.suffix1+w.upos+w.side  w.suffix2+w.upos  w.suffix3  w.prefix1+w.upos  w.prefix3
    w.length+w.upos+h.length
    w.suffix1+h.upos+w.side  w.suffix2+h.upos  w.suffix1+h.suffix1  w.suffix2+h.suffix2
    w.upos+h.suffix1+w.side  w.upos+h.prefix1+w.side  w.upos+h.prefix3+w.side
    l1.form+w.upos  r1.form+w.upos  l1.upos+w.upos+r1.upos
    first.form+w.upos  second.form+w.upos  last.form+w.upos  first.form+h.upos+w.side  first.form+h.form
    first.upos+w.upos+h.upos+w.side  last.upos+w.upos+h.upos+w.side  first.upos+second.upos+w.upos
    hfirst.form+w.upos  elder.form+w.upos  younger.form+w.upos
    elder.guess+w.upos+w.side  younger.upos+w.upos+h.upos+w.side  younger.suffix1+w.suffix1
    first.guess+w.upos  h.guess+w.upos
"""
LABELLER_MORPHOLOGY = """
    w.lemma+w.side  h.lemma+w.upos+w.side  w.xpos+w.side  w.xpos+h.xpos  w.xpos+h.upos+w.side
    w.upos+h.xpos+w.side
    w.feats+w.upos  w.feats+h.upos+w.side  w.upos+h.feats+w.side  w.case+w.upos+h.case+h.upos
    w.case+first.upos+h.upos  w.case+h.lemma
"""
