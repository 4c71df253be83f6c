// Sums each row of a matrix in a workgroup of its own.
// %LENGTH% sums = length(input) / COLUMNS
// %THREADS% length(sums) * THREADS
// %RANGE% THREADS threads 32:256:32

const COLUMNS = 256u;
override THREADS = 256u;

@group(0) @binding(0) var<storage, read> input: array<f32>;
@group(0) @binding(1) var<storage, read_write> sums: array<f32>;

var<workgroup> partial: array<f32, THREADS>;

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) row: vec3u, @builtin(local_invocation_index) thread: u32) {
  var sum = 0.0;
  for (var column = thread; column < COLUMNS; column += THREADS) {
    sum += input[row.x * COLUMNS + column];
  }
  partial[thread] = sum;
  // Halving reaches every thread's sum only if THREADS is a power of two. `tune` rejects the other sizes.
  for (var reach = THREADS / 2; reach > 0; reach >>= 1) {
    workgroupBarrier();
    if (thread < reach) {
      partial[thread] += partial[thread + reach];
    }
  }
  if (thread == 0) {
    sums[row.x] = partial[0];
  }
}
