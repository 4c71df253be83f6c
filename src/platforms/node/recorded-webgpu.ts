// What a captured script gets for the package "webgpu": this copy, whose classes the recorder has wrapped.
import { create as createInstance } from 'webgpu';
import { toggleFlags, withExactTimestamps } from '../../host/runtimes/node/dawn.js';

export * from 'webgpu';

// Dawn aborts the process if one of these is garbage-collected.
const instances: GPU[] = [];
let adapterName = '';

/** The script's own flags hold, except that the command chooses the adapter. */
export function create(flags: readonly string[] = []): GPU {
  const own = flags.filter((flag) => !/^(adapter|backend)=/.test(flag));
  const gpu = createInstance([...toggleFlags(withExactTimestamps()), ...own, `adapter=${adapterName}`]);
  instances.push(gpu);
  return gpu;
}

export function useAdapter(name: string): GPU {
  adapterName = name;
  return create();
}
