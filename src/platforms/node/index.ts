// What `import 'primbench'` gives in Node: the same, with an executor that finds the GPU's sensors.
import { Executor as PortableExecutor } from '../../worker/executor.js';
import type { Platform } from '../../worker/platform.js';

export * from '../../index.js';

export class Executor extends PortableExecutor {
  protected override async platform(): Promise<Platform> {
    return (await import('./platform.js')).nodePlatform();
  }
}
