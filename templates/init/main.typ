// A stand-in for your paper. Include the chapter there.
#set page(paper: "a4", margin: 25mm, numbering: "1")
#set text(size: 11pt)
#set par(justify: true)
#set heading(numbering: "1")
#show figure: set block(spacing: 2em)
#show figure.caption: set text(size: 0.9em)

#align(center, text(size: 1.4em, weight: "bold")[@@ benchtex.title @@])
#include "evaluation.typ"
