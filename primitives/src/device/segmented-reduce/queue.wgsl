// The segments that are left to a later dispatch. The words before them are zero between calls.

// If one is huge, the end of the items, up to which the totals of blocks are then made.
const BLOCKS_END = 0u;
const QUEUED = 1u;
// The workgroups that are done with theirs.
const FINISHED = 2u;
const FIRST_QUEUED = 3u;

fn enqueue(segment: u32, bounds: vec2u) {
  atomicStore(&queue[FIRST_QUEUED + atomicAdd(&queue[QUEUED], 1u)], segment);
  if (bounds.y - bounds.x > parameters.long) {
    atomicStore(&queue[BLOCKS_END], parameters.start + count_items());
  }
}

// One thread of each workgroup that had a segment calls this. Those that had none may find the queue empty.
fn leave_queue(workgroups: u32) {
  let working = min(atomicLoad(&queue[QUEUED]), workgroups);
  if (atomicAdd(&queue[FINISHED], u32(working > 0u)) + 1u == working) {
    for (var word = 0u; word < FIRST_QUEUED; word++) {
      atomicStore(&queue[word], 0u);
    }
  }
}
