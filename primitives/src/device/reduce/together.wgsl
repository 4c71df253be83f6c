// The workgroups post their totals, and the last one combines them: its thread t waits for workgroup t. It works a late
// total out by the very code that the late workgroup runs, so the bits do not depend on who was late.

var<workgroup> worked_out: Value;
// A late workgroup plus one, or 0, and the same as a plain word for workgroupUniformLoad.
var<workgroup> some_late: atomic<u32>;
var<workgroup> agreed_late: u32;

fn work(workgroup: u32) {
  request_states(workgroup);
  let end = parameters.lead + count_uniformly(thread);
  let last = parameters.tiles - 1u;
  var awaited = State(select(0u, OWN, thread >= last), identity());
  var share = workgroup;
  loop {
    let total = reduce_share(share, end);
    if (share == workgroup) {
      open_states();
    }
    if (thread == 0u) {
      post(share, 0u, OWN, total);
      worked_out = total;
    }
    workgroupBarrier();
    if (workgroup != last) {
      break;
    }
    if (thread == share) {
      awaited = State(OWN, worked_out);
    }
    if (awaited.status == 0u) {
      awaited = poll(thread, 0u, select(1u, PATIENCE, share == last));
    }
    if (awaited.status == 0u) {
      atomicMax(&some_late, thread + 1u);
      awaited.value = identity();
    }
    offer_to_total(awaited.value, THREADS);
    workgroupBarrier();
    let all = take_total(THREADS);
    if (thread == 0u) {
      agreed_late = atomicExchange(&some_late, 0u);
      if (agreed_late == 0u) {
        store_total(0u, all);
      }
    }
    let late = workgroupUniformLoad(&agreed_late);
    if (late == 0u) {
      break;
    }
    share = late - 1u;
  }
  close_states(workgroup);
}
