// Room for `wanted`, less the room that `taken` has.
#let pad-to(taken, wanted) = context box(width: measure(box(wanted)).width - measure(box(taken)).width)

// Raised signs that take no room.
#let hang(signs) = super(signs) + pad-to(super(signs), [])

#let small-print(body) = block(above: 0.6em, width: 100%, layout(line => {
  set text(size: 0.85em)
  set par(justify: false, first-line-indent: 0pt)
  align(if measure(body).width < line.width { center } else { left }, body)
}))

// Each form is a function from the space beside its cells and the width of the line to a table.
// It is tried as it is, and then tighter.
// The first that fits is set, or else the best is shrunk.
#let fitted(name, smaller: 0.85, smallest: 7pt, ..forms) = block(below: 0.6em, width: 100%, layout(line => {
  set par(justify: false, first-line-indent: 0pt)
  set text(number-width: "tabular", number-type: "lining", hyphenate: false)
  let best = (scale: -1)
  for form in forms.pos() {
    for (size, gap) in ((1, 0.55em), (1, 0.3em), (smaller, 0.3em)) {
      if best.scale >= 0.97 { break }
      let body = (form.table)(gap, line.width)
      let needed = measure(text(size: size * 1em, body))
      let scale = line.width / (needed.width + 0.1pt)
      if form.on-one-page and page.height != auto { scale = calc.min(scale, 0.7 * page.height / needed.height) }
      if scale > best.scale { best = (scale: scale, size: size, body: body) }
    }
  }
  let size = text.size * best.size * calc.min(best.scale, 1)
  // Typst has no warnings of a document's own, but names a font that it cannot find.
  if best.scale < 1 and size < smallest {
    text(font: "benchtex: the table `" + name + "` is shrunk to " + str(calc.round(size.pt(), digits: 1)) + " pt", [])
  }
  align(center, text(size: size, best.body))
}))

// A text of a figure, by a point of its baseline. It is narrowed if it is wider than its room.
#let put(x, y, side, room, size, body, angle: 0, fill: black) = place(dx: x * 1pt, dy: y * 1pt, context {
  let body = text(size: size * 1pt, fill: fill, top-edge: "baseline", bottom-edge: "baseline", body)
  let natural = measure(body).width
  let width = calc.min(natural, room * 1pt)
  // The strut keeps the baseline in its place, however tall a formula is.
  let line = box(width: natural + 1pt, align(left, box(height: 30pt) + body))
  let narrowed = if natural > width { scale(x: width / natural * 100%, origin: left, line) } else { line }
  rotate(-angle * 1deg, origin: top + left, box(width: 0pt, height: 0pt, place(dx: -side * width, dy: -30pt, narrowed)))
})

// The widest picture that the line has room for. They are given from the widest on.
#let widest(..pictures) = block(below: 0.6em, width: 100%, layout(line => {
  set par(justify: false, first-line-indent: 0pt)
  let all = pictures.pos()
  let fitting = all.filter(picture => 0.975 * picture.laid-out-for * 1pt < line.width)
  let picture = fitting.at(0, default: all.last())
  let (width, height) = picture.size.map(length => length * 1pt)
  let body = box(width: width, height: height, align(top + left, {
    place(image(picture.marks, page: picture.page, width: width, height: height))
    picture.texts
  }))
  let factor = calc.min(1, line.width / width)
  if page.height != auto { factor = calc.min(factor, 0.75 * page.height / height) }
  align(center, if factor < 1 { scale(factor * 100%, reflow: true, body) } else { body })
}))

// The width of a column of long text, if so many share what the others leave of the line.
#let wrapped(room, others, sharing) = calc.max(12em.to-absolute(), (room - others.to-absolute()) / sharing)

#let turned(body) = context rotate(-90deg, reflow: true, box(width: measure(body).width + 0.1pt, body))
