// The item before `item`, which starts this lane's pack. `last` ends that pack. `behind` holds that answer for
// lane 0, whose neighbour is the last lane of the round before, and is updated for the next round.
fn neighbour(item: u32, last: Decider, behind: ptr<function, Decider>) -> Decider {
  // The choice comes after the shuffle: NVIDIA's compiler has broken subgroup operations on a value chosen by lane.
  let rotated = shuffle_decider(last, (lane + LANES - 1u) % LANES);
  var previous = rotated;
  if (lane == 0u) {
    previous = *behind;
  }
  *behind = rotated;
  return previous;
}
