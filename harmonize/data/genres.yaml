# Where known treebanks record each sentence's genre: a comment, and for each genre a regular
# expression that the start of its value matches. The first match wins. Genres are named as in the
# treebanks' READMEs where those have a name for them, so that equal genres are recognised.
Polish-LFG:
  prefix: pl_lfg
  comment: genre
  genres: {spoken: spoken, fiction: fiction, news: news, nonfiction: nonfiction, social: social,
           academic: academic, blog: blog, legal: legal}
Finnish-TDT:
  prefix: fi_tdt
  comment: sent_id
  genres: {news: '(wn|u|t)\d', wiki: 'w\d', blog: 'b\d', fiction: 'f\d', grammar-examples: 'h\d',
           legal: 'j\d', europarl: 'e\d', university: 's\d'}
English-EWT:
  prefix: en_ewt
  comment: sent_id
  genres: {answers: answers, email: email, newsgroup: newsgroup, reviews: reviews, blog: weblog}
English-GUM:  # for releases without `# meta::genre`
  prefix: en_gum
  comment: sent_id
  genres: {academic: GUM_academic, bio: GUM_bio, fiction: GUM_fiction, interview: GUM_interview,
           news: GUM_news, voyage: GUM_voyage, whow: GUM_whow}
English-LinES:  # inferred from the texts: document 1 is the manual, and 5 is Europarl
  prefix: en_lines
  comment: sent_id
  genres: {nonfiction: '\S*-doc1-', spoken: '\S*-doc5-', fiction: '\S*-doc\d+-'}
French-Sequoia:
  prefix: fr_sequoia
  comment: sent_id
  genres: {news: annodis, medical: emea, parliament: Europar, wiki: frwiki}
Latin-PROIEL:
  prefix: la_proiel
  comment: source
  genres: {bible: '.*Vulgate', nonfiction: '[^_]'}
Latin-Perseus:  # inferred from the work ids
  prefix: la_perseus
  comment: sent_id
  genres: {bible: tlg0031, fiction: 'phi0(620|690|959|972|975)', nonfiction: '[^_]'}
Latin-LLCT:  # all charters, by its README's text
  prefix: la_llct
  comment: sent_id
  genres: {legal: '\S'}
Latin-UDante:  # the treatises, the letters and the eclogues
  prefix: la_udante
  comment: sent_id
  genres: {nonfiction: DVE|Mon|Que, email: Epi, poetry: Egl}
Turkish-BOUN:
  prefix: tr_boun
  comment: sent_id
  genres: {news: news_, nonfiction: (bio|ess|ins|pop)_}
Turkish-IMST:  # inferred from the texts: ids that start with 0 are of books, and the others of newspapers
  prefix: tr_imst
  comment: sent_id
  genres: {books: '0\d{7}_', news: '[1-3]\d{7}_'}
.*-PUD:
  prefix: '[a-z]+_pud'
  comment: sent_id
  genres: {news: 'n\d', wiki: 'w\d'}
