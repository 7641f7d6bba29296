description: >-
  English names: join a title to the word after it with flat.
  For ParTUT, which uses a left-headed compound. Its few left-headed compounds of common nouns need a
  person, since each could be a name or have the wrong head.
rules:
  - name: title-and-name
    match:
      name: {deprel: compound, form: {regex: "[A-Z].*"}, head: title, just_after: title}
      title: {form: {regex: '(Mr|Mrs|Ms|Dr)\.?|Madam|Miss|Sir|Lord|Lady'}}
    set:
      name: {deprel: flat}
    examples:
      - before: |
          1 Madam NOUN 0 root
          2 Treasurer NOUN 1 compound
        after: |
          1 Madam NOUN 0 root
          2 Treasurer NOUN 1 flat
      - unchanged: |
          1 Club NOUN 2 compound
          2 Treasurer NOUN 0 root
