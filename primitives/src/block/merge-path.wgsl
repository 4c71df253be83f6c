// The merge path of two sorted runs: one from `begin` to `middle`, and one from there to `end`. Of equal items, those of
// the first run come first. `column_precedes(a, b)` compares the items at two indices.

// The index of the first run's next item, once the merge has filled the places from `begin` up to `position`. The
// second run's is `middle + position` less that. Both lie in their runs or at their ends, whatever the comparison says.
fn column_path(begin: u32, middle: u32, end: u32, position: u32) -> u32 {
  var low = position - min(position - begin, end - middle);
  var high = min(position, middle);
  for (var halving = 0u; halving < 32u; halving++) {
    if (low >= high) {
      break;
    }
    let a = (low + high) / 2u;
    let is_late = column_precedes(middle + position - 1u - a, a);
    high = select(high, a, is_late);
    low = select(a + 1u, low, is_late);
  }
  return low;
}
