// The Mad Science worksheet again, for timing Typst. Its draws arrive as JSON.
#let draws = json("draws.json")
#set page(paper: "a4", margin: (top: 11mm, x: 12mm, bottom: 19.5mm), footer: context {
  line(length: 100%, stroke: 0.5pt)
  text(8pt)[*Mad Science.* Standard rules. Words: first edition. #h(1fr) Code BENCH, sheet *#counter(page).display()*]
})
#set text(font: "Source Sans 3", size: 9pt)
#set block(spacing: 1mm)
#set par(spacing: 1mm, leading: 0.4em)

#let blank(label, grow: 1) = [#label #box(width: grow * 1fr, height: 7mm, stroke: (bottom: 0.5pt)) ]
#let step(n, name, hint) = block(above: 3mm, {
  if n != none { box(circle(radius: 2.1mm, stroke: 0.8pt, inset: 0pt, align(center + horizon, text(8.5pt)[*#n*])), baseline: 1mm); h(1.4mm) }
  text(font: "Besley", weight: 700, 10.5pt, name); h(2mm); text(8.5pt, hint)
})
#let term(label, weight: 0.5pt) = align(center, stack(spacing: 1mm, rect(width: 100%, height: 7.7mm, stroke: weight), text(8pt, label)))
#let sum(..labels) = grid(
  columns: labels.pos().map(_ => 1fr).intersperse(4.2mm),
  ..labels.pos().map(term).intersperse(align(center, pad(top: 2.5mm, text(11pt)[+]))),
)
#let cell = rect(width: 100%, height: 7.7mm, stroke: 0.5pt)
#let results = (
  ("4 or less", "Mishap.", "Solve a problem first.", 42, 28, 17, 8, 3, 0),
  ("5–6", "Detested.", "Ruined name; mobs if provoked.", 31, 31, 25, 19, 14, 8),
  ("7–9", "Success.", "Nobody minds.", 25, 33, 42, 44, 42, 33),
  ("10–11", "Inspired.", "1 more Idea next time.", 3, 8, 14, 19, 25, 31),
  ("12 or more", "Two copies.", "Of any size.", 0, 0, 3, 8, 17, 28),
)

#let form = [
  #grid(columns: (14.5mm, 1fr), image("emblem.svg", width: 12mm))[
    #text(font: "Besley", weight: 700, 18pt)[Mad Science] #text(font: "Source Serif 4", style: "italic", 13pt)[1 month in the lab] \ Tinkerpress
  ]
  #line(length: 100%, stroke: 0.8pt) #line(length: 100%, stroke: 0.8pt)
  #blank("Scientist", grow: 2) #blank("Month") \
  #blank("Lab", grow: 2) #blank("Invested")
  #step(1, "Research")[At least 2 Ideas. Each 1,000 gp in the lab buys one.]
  #sum[4][Lab money, beyond set-up][Magic-User or Tinker 6: +1][Intelligence modifier][Last time was Inspired: +1][*N, your Idea count*]
  #blank("Reverse-engineered something? Choose 1 more word to fit it")
  #step(2, "Concept")[Join 2 or more Ideas. Synonyms are fine; the rest are lost.]
  #blank("Ideas used") \ #blank("Name")
  #step(3, "Describe it")[One word to a cell. Under your last word is the drawback allowance (50%).]
  #grid(columns: 5 * (1fr,), row-gutter: 1mm, ..range(1, 16).map(n => align(center, stack(spacing: 0.7mm, cell, text(8pt)[#n allow *#calc.ceil(n / 2)*]))))
  #step(4, "Drawbacks")[The GM writes up to that many words. Hinder it; never make it useless.]
  #grid(columns: 4 * (1fr,), ..range(8).map(_ => cell))
  #step(5, "Construction")[Backers pay. It gets built whatever you roll, and the GM gives it rules.]
  #sum[2d6][Charisma, and any other][If abhorrent: −2][*Total*]
  #text(8pt, table(
    columns: (22mm, 1fr) + 6 * (8mm,), inset: 1.1mm, stroke: (x: none, y: 0.3pt),
    ..("Total", "Result", "−2", "−1", "+0", "+1", "+2", "+3").map(strong),
    ..results.map(r => (strong(r.at(0)), [*#r.at(1)* #r.at(2)], ..r.slice(3).map(p => align(right)[#p%]))).flatten(),
  ))
  #text(8pt)[*Mishap, 1d6:* 1–2 explosion or acid; 3 theft or seizure; 4–5 revolt or loss of control; 6 fusion or malice.]
  #step(6, "Aftermath")[A month of an assistant: 1 copy, for 100 gp.]
  #blank("Assistants") #blank("Extra copies") #blank("Wages", grow: 2.5) \
  #blank("Consequence") #box(square(size: 3mm, stroke: 0.7pt)) +1 Idea next time
  #v(1fr)
  #line(length: 100%, stroke: (dash: "dashed", thickness: 0.8pt))
  #step(none, "Item card")[Cut along the dashes and keep it with your character.]
  #blank("Name") \ #blank("Does") \ #blank("Drawbacks")
]

#for draw in draws {
  pagebreak(weak: true)
  grid(columns: (1fr, 41mm), rows: 100%, column-gutter: 3mm, form, grid.cell(stroke: (left: (dash: "dashed")), inset: (left: 3mm))[
    #step(none, "Ideas")[]
    #text(8pt)[Fold this strip under until you know your count, then *take the first N*. Roll for any that are missing.]
    #grid(columns: (5mm, 1fr), rows: 20mm, stroke: (top: 0.3pt), inset: (top: 1mm), ..draw.enumerate().map(((n, idea)) => (
      text(8pt)[*#(n + 1)*],
      [#text(8pt)[#idea.at(0) · #idea.at(2)] \ #text(font: "Besley", weight: 700, 12pt, idea.at(1))],
    )).flatten())
  ])
}
