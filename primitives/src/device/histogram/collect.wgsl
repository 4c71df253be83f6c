// Bins that need no clear. Each workgroup adds its tally to two words of `sums`, 11 bits to one and the rest to the
// other, and each word also counts the workgroups. The last to arrive stores the bin and leaves the words at zero.
const ARRIVAL = 1u << 21u;

fn add_to_bin(bin: u32, amount: u32) {
  let added = ARRIVAL + vec2u(amount % 2048u, amount / 2048u);
  let words = added + vec2u(atomicAdd(&sums[bin], added.x), atomicAdd(&sums[MOST_COLLECTED + bin], added.y));
  let is_last = words / ARRIVAL == vec2u(parameters.sharers);
  var total = dot(select(vec2u(), words % ARRIVAL, is_last), vec2u(1u, 2048u));
  for (var word = 0u; word < 2u; word++) {
    if (is_last[word]) {
      atomicStore(&sums[word * MOST_COLLECTED + bin], 0u);
    }
  }
  var is_done = all(is_last);
  // Two workgroups may be the last at one word each. The first leaves its part in a third, so that neither waits.
  if (is_last.x != is_last.y) {
    let left = atomicExchange(&sums[2u * MOST_COLLECTED + bin], total + 1u);
    is_done = left > 0u;
    total += left - 1u;
    if (is_done) {
      atomicStore(&sums[2u * MOST_COLLECTED + bin], 0u);
    }
  }
  if (is_done) {
    write_bin(bin, total);
  }
}
