// The function of marks-subgroup.wgsl, without subgroups. The lanes of a round queue at its word of marks. So with many
// rounds each lane keeps its own bits, and after MARK_ROUNDS of them it gathers one round's from as many lanes.
var<private> own_marks: u32;
var<workgroup> lane_marks: array<u32, THREADS>;

fn put_marks(place: Place, bits: u32) {
  if (bits != 0u && place.row < TILE / 32u / ROW) {
    atomicOr(&marks[place.row][place.word], bits);
  }
}

fn mark_slot(rounds: u32, round: u32, keep: bool) {
  if (MARK_ROUNDS > 8u) {
    own_marks |= u32(keep) << (round % 32u);
    if (round + 1u == rounds || round % 32u == 31u) {
      gather_marks(rounds, round / 32u * 32u);
    }
  } else {
    put_marks(place_in(rounds, round), u32(keep) << lane);
  }
}

fn gather_marks(rounds: u32, first_round: u32) {
  if (first_round > 0u) {
    workgroupBarrier();
  }
  lane_marks[thread] = own_marks;
  own_marks = 0u;
  workgroupBarrier();
  let round = lane % MARK_ROUNDS;
  var bits = 0u;
  for (var other = 0u; other < MARK_ROUNDS; other++) {
    bits |= ((lane_marks[thread / MARK_ROUNDS * MARK_ROUNDS + other] >> round) & 1u) << other;
  }
  put_marks(place_in(rounds, first_round + round), select(0u, bits << (lane - round), first_round + round < rounds));
}
