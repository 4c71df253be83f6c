// A workgroup's threads form groups of LANES, which are its subgroups where those are sure to be full.
const GROUPS = THREADS / LANES;

// The entry point sets these, and then calls the algorithm's `work(workgroup)`.
var<private> thread: u32;
var<private> group: u32;
var<private> lane: u32;
var<workgroup> groups_numbered: atomic<u32>;

// A group owns `rounds` consecutive slots of the tile. A slot has one pack for each lane.
fn slot_of(rounds: u32, round: u32) -> u32 {
  return group * rounds + round;
}
