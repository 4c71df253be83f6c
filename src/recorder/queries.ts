import { type Command, descriptorOf, type Made, type Resource } from './objects.js';

const typeOf = (querySet: unknown): GPUQueryType => descriptorOf<GPUQuerySetDescriptor>(querySet as Made).type;

/** Finds the buffers that a replay cannot fill as the program did: with times, or with counts of earlier frames. */
export class Queries {
  readonly unrepeatable = new Set<Resource>();
  readonly omitted = new Set<string>();
  readonly #counted = new Set<Made>();

  follow([method, first, , third, fourth]: Command): void {
    if (method === 'beginRenderPass') {
      const { occlusionQuerySet } = first as { occlusionQuerySet?: Made };
      if (occlusionQuerySet) this.#counted.add(occlusionQuerySet);
    } else if (method === 'resolveQuerySet' && !this.#counted.has(first as Made)) {
      this.unrepeatable.add(fourth as Resource);
      if (typeOf(first) === 'occlusion')
        this.omitted.add('The results of occlusion queries from before the kept frames are zero in a replay.');
    } else if (method === 'copyBufferToBuffer' && this.unrepeatable.has(first as Resource)) {
      this.unrepeatable.add(third as Resource);
    }
  }
}

/** Old times differ in every run and serve no replay, so a capture leaves them out. */
export function markTimes(commands: readonly Command[]): void {
  const { QUERY_RESOLVE, COPY_SRC, COPY_DST } = GPUBufferUsage;
  for (const [method, querySet, , , destination] of commands) {
    if (method !== 'resolveQuerySet' || typeOf(querySet) !== 'timestamp') continue;
    const buffer = destination as Resource;
    buffer.holdsTimes = !(buffer.object.usage & ~(QUERY_RESOLVE | COPY_SRC | COPY_DST));
  }
}
