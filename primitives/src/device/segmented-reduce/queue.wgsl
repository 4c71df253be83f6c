// The segments that are left to a later dispatch. The words before them are zero between calls.
const QUEUED = 0u;
// The workgroups that are done with theirs.
const FINISHED = 1u;
const FIRST_QUEUED = 2u;

fn enqueue(segment: u32) {
  atomicStore(&queue[FIRST_QUEUED + atomicAdd(&queue[QUEUED], 1u)], segment);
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
