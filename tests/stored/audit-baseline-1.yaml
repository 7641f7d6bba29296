version: 1
audited:
  deprel-32853542fb: hare
  feats-b9a2073bb2: wasp
  head-6ac9c02a95: the
  lemma-4dd3d0d32a: newts
  upos-00ea0881a8: wet
# A suspect that is not listed passes if its sentence is as it was when this file was saved.
# If you edit the list above, or check with other options, only what is listed passes.
checksum: '3ca27b04'
sentences: |
  AnI85w==
  BTC6QA==
  CA9MlAg+6HUIWyDf
  CWjOLg==
  DLwajg==
  DsWU9Q==
  EW1c3w==
  EwRymhNjTcATsoCo
  F9ePqg==
  HDRzQA==
  H1q6yh+yE3A=
  JJIo/Q==
  KFKxrQ==
  KozJQQ==
  Lp1iMC6q7M0ut812
  Msvz0w==
  MwMEXA==
  NZaA+g==
  OAnxpQ==
  O1Yclg==
  PffWfw==
  Pk1XwA==
  QhpMXEJN3qQ=
  Q4jcKg==
  RfDiVg==
  SFkXuQ==
  Ud4KVw==
  U6X9SQ==
  XpPe9A==
  YBUlc2BVtm0=
  ajQ2JA==
  dpeQUg==
  eE0p0Q==
  eVic7A==
  gm3iAQ==
  hhk5hQ==
  iK+rIw==
  iYuejw==
  jSZovw==
  lH0LPw==
  lp0yLw==
  mbf2MQ==
  oP4f/A==
  odZ8wA==
  pGl+l6TW7dU=
  qFXpcqhoAS8=
  qlIinaqtXxo=
  r1NdUQ==
  seBVeg==
  tBQEow==
  ufMtzw==
  wMqhCsD5qQA=
  wrHetA==
  w5IuXA==
  xBME/MSVF4XEp+CK
  xYU/TA==
  xkYYksaRtM0=
  zlZy986+nYzOynCf
  1ZLc9A==
  2Bw71Q==
  3KRrVA==
  3u3ipg==
  4FRt3A==
  4n645g==
  54+Nbw==
  8OhvZA==
  9jJPdQ==
  95x8ug==
  /ITTpw==
  /igQAv5+gQk=
