// Each value is its own index. So an output is right if it has as many values as there are flags, they rise, and
// each is flagged: the check needs no scan.

struct Setup { items: u32, seed: u32, threshold: u32 }
struct Findings { flagged: atomic<u32>, wrong: atomic<u32> }

const POISON = 0xffffffffu;

@group(0) @binding(0) var<uniform> setup: Setup;
@group(0) @binding(1) var<storage, read_write> flags: array<u32>;
@group(0) @binding(2) var<storage, read_write> values: array<u32>; // the input for `generate`, the output for `check`
@group(0) @binding(3) var<storage, read_write> findings: Findings;

fn hash(word: u32) -> u32 {
  var bits = (word ^ (word >> 16)) * 0x85ebca6bu;
  bits = (bits ^ (bits >> 13)) * 0xc2b2ae35u;
  return bits ^ (bits >> 16);
}

@compute @workgroup_size(256)
fn generate(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  var flagged = 0u;
  for (var index = id.x; index < setup.items; index += groups.x * 256) {
    let flag = u32(hash(index + hash(setup.seed)) >> 8 < setup.threshold);
    flags[index] = flag;
    values[index] = index;
    flagged += flag;
  }
  atomicAdd(&findings.flagged, flagged);
}

@compute @workgroup_size(256)
fn check(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  let flagged = atomicLoad(&findings.flagged);
  for (var index = id.x; index < setup.items; index += groups.x * 256) {
    let value = values[index];
    var right = value == POISON;
    if (index < flagged) {
      right = value < setup.items && flags[value] != 0 && (index == 0 || values[index - 1] < value);
    }
    if (!right) {
      atomicAdd(&findings.wrong, 1);
    }
  }
}
