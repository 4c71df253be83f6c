// A pack as values. Unless it is `whole`, the identity stands in for the items whose bit in `real` is not set.
fn real_values(loaded: input_Loaded, pack: u32, real: u32, whole: bool) -> array<Value, PACK> {
  var values = input_values(loaded, pack, real);
  if (!whole) {
    for (var j = 0u; j < PACK; j++) { // unrolled
      if ((real & (1u << j)) == 0u) {
        values[j] = identity();
      }
    }
  }
  return values;
}

fn pack_values(loaded: input_Loaded, pack: u32, end: u32, whole: bool) -> array<Value, PACK> {
  var real = 0xffffffffu;
  if (!whole) {
    real = real_in(pack, end);
  }
  return real_values(loaded, pack, real, whole);
}

fn pack_total(values: array<Value, PACK>) -> Value {
  if (SUMS_PACKS) {
    return pack_sum(values);
  } else {
    var total = values[0];
    for (var j = 0u; j < PACK; j++) { // unrolled
      if (j > 0u) {
        total = combine(total, values[j]);
      }
    }
    return total;
  }
}
