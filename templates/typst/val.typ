#let look-up(key) = {
  assert(key in values, message: "No value has the key `" + key + "`; `benchtex values` lists the keys.")
  values.at(key)
}
// A value as it is shown.
#let val(key) = look-up(key).first()
// Its plain digits, for a package that sets numbers.
#let valnum(key) = look-up(key).last()
