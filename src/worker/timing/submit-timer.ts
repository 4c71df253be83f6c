import type { StreamCallback } from '../../api/state.js';
import type { DeviceWatch } from '../guards/device-watch.js';
import { Misuse } from '../row/errors.js';
import type { CacheFlush } from './cache-flush.js';
import type { Timestamps } from './timestamps.js';

export const MAX_SUBMITS_PER_CALL = 1000;

/** Puts each submit of one call between timestamps, in that same submit, so that no pause of the host is inside. */
export class SubmitTimer {
  submits = 0;
  /** What the brackets cost the host. */
  overheadMs = 0;

  constructor(
    private readonly tools: { readonly watch: DeviceWatch; readonly flush: CacheFlush },
    private readonly timestamps: Timestamps,
    private readonly cold: boolean,
  ) {}

  /** The call, followed by the submit of what it has left in the stream. */
  around(call: StreamCallback): StreamCallback {
    const { timestamps } = this;
    const { watch, flush } = this.tools;
    const open = (encoder: GPUCommandEncoder): void => {
      if (++this.submits > MAX_SUBMITS_PER_CALL) {
        watch.guard.scope.end(
          new Misuse(`A captured call may submit ${MAX_SUBMITS_PER_CALL} times. Time less, or use { sync: true }.`),
        );
      }
      flush.record(encoder, this.cold && this.submits === 1, timestamps.stamp());
    };
    return async (stream) => {
      watch.stream.enclosure = {
        open: () => this.#commands(open),
        close: () => this.#commands((encoder) => timestamps.mark(encoder, flush, timestamps.count - 1)),
      };
      try {
        const result = await call(stream);
        watch.stream.submit();
        return result;
      } finally {
        watch.stream.enclosure = undefined;
      }
    };
  }

  #commands(record: (encoder: GPUCommandEncoder) => void): GPUCommandBuffer {
    const [start, encoder] = [performance.now(), this.tools.watch.createOwnEncoder()];
    record(encoder);
    const commands = encoder.finish();
    this.overheadMs += performance.now() - start;
    return commands;
  }
}
