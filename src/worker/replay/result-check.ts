import type { CapturedBuffer, CapturedTexture } from '../../protocol/capture.js';
import { DEFAULT_TOLERANCE } from '../../protocol/outputs.js';
import type { DeviceWatch } from '../guards/device-watch.js';
import { logCall } from '../observe/call-log.js';
import { isReordered } from '../outputs/match.js';
import { PartComparer, partsOf } from '../outputs/parts.js';
import { isTexture, isWorkspace, type Storage, type Use, Uses } from '../outputs/uses.js';
import { copyAll, twinOf } from './checkpoint.js';
import { downstreamOf, queryResultsOf } from './flow.js';
import { isTransient } from './objects.js';
import type { Replay } from './replay.js';

/** A race may come out the same a few times in a row. */
const FURTHER_REPLAYS = 4;

/** How a replay's outputs stand to those of the program. The lists of differences hold a sentence for each. */
export interface Findings {
  /** How many are the same, and hold more than zeros. */
  readonly proofs: number;
  readonly hasSamePicture: boolean;
  readonly differences: readonly string[];
  /** Those that the order in which threads ran may explain. */
  readonly doubtful: readonly string[];
  /** The names of the outputs that differ between two replays. */
  readonly varying: readonly string[];
}

interface Output {
  readonly index: number;
  readonly object: CapturedBuffer | CapturedTexture;
  readonly resource: Storage;
}

/** `message` is that of the first part that differs. */
interface Outcome {
  readonly message?: string;
  readonly dependsOnOrder?: boolean;
}

function canCompare(object: CapturedBuffer | CapturedTexture): boolean {
  if (object.kind === 'buffer') return !(object.descriptor.usage & GPUBufferUsage.MAP_READ);
  const { sampleCount = 1, format } = object.descriptor;
  return sampleCount === 1 && format !== 'stencil8' && !isTransient(object);
}

/** All of a resource, without the types that only a log of the call gives. */
function wholeOf(resource: Storage): Use {
  const levels = new Set(Array(isTexture(resource) ? resource.mipLevelCount : 0).keys());
  const isDrawn = isTexture(resource) && resource.usage & GPUTextureUsage.RENDER_ATTACHMENT;
  return { resource, levels, isTouched: true, items: [], writer: isDrawn ? 'render pass' : 'shader' };
}

/** Holds what a replay has written to what the program wrote. */
export class ResultCheck {
  readonly #varying = new Set<number>();
  #uses: Uses | undefined;

  constructor(
    private readonly watch: DeviceWatch,
    private readonly replay: Replay,
    private readonly canvas?: number,
  ) {}

  /** What a call does with each resource. The call is only recorded, so the outputs stay as they are. */
  async uses(): Promise<Uses> {
    if (this.#uses) return this.#uses;
    const { device, stream } = this.watch;
    stream.submit();
    const call = async (): Promise<void> => (this.replay.call(stream.encoder), stream.discard());
    return (this.#uses = await Uses.of(await logCall(device, () => true, call), []));
  }

  /** `only` narrows the outputs. Without `triesAgain` it does not look for what varies, which takes more replays. */
  async run(only: ReadonlySet<Storage>, triesAgain: boolean): Promise<Findings> {
    const { actions, uploader } = this.replay;
    const [queries, outputs] = [queryResultsOf(actions), this.#outputs(only)];
    const comparer = new PartComparer(this.watch, DEFAULT_TOLERANCE);
    try {
      const outcomes = new Map<Output, Outcome>();
      for (const output of outputs) outcomes.set(output, await this.#againstResult(comparer, output, queries));
      const differing = outputs.filter((output) => outcomes.get(output)?.message);
      if (triesAgain) await this.#findVarying(comparer, differing);

      const unordered = [...outcomes].filter(([, outcome]) => outcome.dependsOnOrder).map(([{ index }]) => index);
      const unseen = differing.length > 0 ? await this.#unorderedBeside(outputs) : [];
      const excused = downstreamOf(actions, [...queries, ...this.#varying, ...unordered, ...unseen]);
      const steady = differing.filter(({ index }) => !this.#varying.has(index));
      const messagesOf = (isExcused: boolean): string[] =>
        steady
          .filter(({ index }) => excused.has(index) === isExcused)
          .flatMap((each) => outcomes.get(each)?.message ?? []);
      const isProof = (output: Output): boolean =>
        !outcomes.get(output)?.message && !queries.has(output.index) && output.object.result?.length !== 0;
      return {
        proofs: outputs.filter(isProof).length,
        hasSamePicture: outputs.some((output) => output.index === this.canvas && isProof(output)),
        differences: messagesOf(false),
        doubtful: messagesOf(true),
        varying: differing.filter(({ index }) => this.#varying.has(index)).map((output) => this.#nameOf(output)),
      };
    } finally {
      comparer.destroy();
      uploader.forget();
    }
  }

  /** The canvas comes first. */
  #outputs(only: ReadonlySet<Storage>): Output[] {
    const { recording, objects } = this.replay;
    const outputs = recording.objects.flatMap((object, index): Output[] => {
      if (!('result' in object) || !canCompare(object)) return [];
      const resource = objects.storage(index);
      return (only.size > 0 ? only.has(resource) : !isWorkspace(resource)) ? [{ index, object, resource }] : [];
    });
    return outputs.sort((a, b) => Number(b.index === this.canvas) - Number(a.index === this.canvas));
  }

  /** What is not compared, and may be in the order in which threads ran. */
  async #unorderedBeside(outputs: readonly Output[]): Promise<number[]> {
    const [{ actions, objects }, uses] = [this.replay, await this.uses()];
    const compared = new Set(outputs.map(({ index }) => index));
    const written = actions.flatMap(({ writes }) => [...writes]);
    return written.filter((index) => !compared.has(index) && uses.get(objects.storage(index)).append);
  }

  #nameOf({ index, object, resource }: Output): string {
    return resource.label || this.#uses?.get(resource).variable || `${object.kind} ${index}`;
  }

  async #againstResult(comparer: PartComparer, output: Output, queries: ReadonlySet<number>): Promise<Outcome> {
    const { index, object, resource } = output;
    const isDrawn = object.kind === 'texture' && object.descriptor.format.startsWith('depth');
    const expected = twinOf(this.watch.device, resource, isDrawn ? GPUTextureUsage.RENDER_ATTACHMENT : 0);
    try {
      await this.replay.uploader.fill((object.result ?? []).map((piece) => [expected, piece]));
      return await this.#compare(comparer, output, expected, queries.has(index));
    } finally {
      expected.destroy();
    }
  }

  async #compare(comparer: PartComparer, output: Output, expected: Storage, holdsQueries = false): Promise<Outcome> {
    const actual = wholeOf(output.resource);
    let use = wholeOf(expected);
    if (!isTexture(expected)) {
      if (await comparer.haveSameBits(use, actual)) return {};
      const typed = (await this.uses()).get(output.resource);
      // No two runs have the same timestamps.
      if (holdsQueries && typed.writer !== 'shader') return {};
      use = { ...typed, resource: expected };
    }
    let outcome: Outcome = {};
    for (const part of partsOf(use, this.#nameOf(output))) {
      const finding = await comparer.compare(part, actual);
      if (typeof finding === 'string') continue;
      outcome = { dependsOnOrder: Boolean(use.append || use.isUntyped) };
      if (!isReordered({ name: part.name, part, finding })) return { ...outcome, message: finding.report.message };
    }
    return outcome;
  }

  async #findVarying(comparer: PartComparer, suspects: readonly Output[]): Promise<void> {
    const { device, stream } = this.watch;
    const open = suspects.filter(({ index }) => !this.#varying.has(index));
    const copies = new Map(open.map((output) => [output, twinOf(device, output.resource)]));
    for (const [{ resource }, copy] of copies) copyAll(stream.encoder, resource, copy);
    for (let round = 0; round < FURTHER_REPLAYS && copies.size > 0; round++) {
      this.replay.start.restore(stream.encoder);
      this.replay.call(stream.encoder);
      for (const [output, copy] of copies) {
        if (!(await this.#compare(comparer, output, copy)).message) continue;
        this.#varying.add(output.index);
        copies.delete(output);
        copy.destroy();
      }
    }
    for (const copy of copies.values()) copy.destroy();
  }
}
