// Every sample is a whole number that the items' type holds, and a function of its index.
// `rule` has the salt, the draws, the number of values, and the significant bits that the type has.
fn sample_of(index: u32, rule: vec4u, order: vec2u) -> u32 {
  var bits = 0xffffffffu;
  for (var turn = 0u; turn < rule.y; turn++) {
    bits &= word_at(index, scramble(rule.x + turn), order);
  }
  let rising = min(bits / (0xffffffffu / rule.z), rule.z - 1u);
  let value = select(select(bits % rule.z, rising, order.y > 0u), rule.z / 2u, rule.y == 0u);
  let excess = max(32u - countLeadingZeros(value), rule.w) - rule.w;
  return (value >> excess) << excess;
}
