#import "values.typ": val
#set page(paper: "us-letter", margin: 0.7in, columns: 2)
#set text(size: 10pt)
#set par(justify: true)
#show figure: set block(spacing: 1.5em)

= Evaluation
The image of nginx shrinks by #val("image-size-table[nginx,saved]") to #val("image-size-table[nginx,dce_lto]"), which is
#val("image-size-table[nginx,smaller]") smaller (@tab:image-size-table). Bare metal reads
#val("fio-table[4k read.metal,iops]") blocks a second (@tab:fio-table).

<@ for item in [...benchtex.tables, ...benchtex.figures] @>
<@ if item.has_caption @>
#include "@@ item.file | safe @@.typ"
<@ endif @>
<@ endfor @>
#bibliography("refs.bib")
