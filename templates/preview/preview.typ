// Written by benchtex: every table and figure of the recipe. Compile it with `benchtex build --pdf`.
#set page(paper: "a4", margin: 25mm)
#set text(size: 10pt)
#show figure: set block(spacing: 2em)

#align(center, text(size: 1.4em, weight: "bold")[@@ benchtex.title @@])
<@ for kind in ['tables', 'figures'] @>
<@ for item in benchtex[kind] @>
<@ if not item.has_caption @>
== @@ item.name @@
<@ endif @>
#include "@@ kind @@/@@ item.name | safe @@.typ"

<@ endfor @>
<@ endfor @>
