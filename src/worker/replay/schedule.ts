import type { Action } from './actions.js';
import { Checkpoint } from './checkpoint.js';
import { spoiltBy } from './flow.js';
import type { Recorder, Replay } from './replay.js';

/** A run of timed actions, and the others that come before it. */
interface Part {
  readonly before: Recorder;
  readonly timed: Recorder;
}

/**
 * Replays a recording so that only some of its actions are timed, each with the inputs that it had. What comes before
 * the first of them runs once, what lies between them runs in every call, and what follows runs only for a check.
 */
export class Schedule {
  readonly parts: Part[] = [];
  /** Changes the state that every call but the first starts from. */
  beforeLaterCalls: Recorder | undefined;
  /** Records what follows the last timed action. */
  readonly finish: Recorder;
  readonly #lead: Recorder;
  readonly #checkpoint: Checkpoint;
  /** How many parts have been recorded. */
  #done = 0;

  constructor(
    device: GPUDevice,
    private readonly replay: Replay,
    timed?: ReadonlySet<Action>,
  ) {
    const { actions, objects, recording } = replay;
    const runs: Action[][] = [[]];
    // The timed runs are at the odd places.
    for (const action of timed ? actions : []) {
      if (timed?.has(action) === (runs.length % 2 === 1)) runs.push([]);
      runs.at(-1)?.push(action);
    }
    this.finish = replay.recorderOf(runs.length % 2 === 1 ? (runs.pop() ?? []) : []);
    this.#lead = replay.recorderOf(runs.splice(0, 1, [])[0] ?? []);
    if (!timed) this.parts.push({ before: () => {}, timed: replay.call });
    for (let at = 1; at < runs.length; at += 2)
      this.parts.push({ before: replay.recorderOf(runs[at - 1] ?? []), timed: replay.recorderOf(runs[at] ?? []) });
    const spoilt = spoiltBy(runs.flat(), recording.objects).map((index) => objects.storage(index));
    this.#checkpoint = timed ? new Checkpoint(device, spoilt) : replay.start;
  }

  get hasUntimedWork(): boolean {
    return this.parts.length > 1 || !this.#checkpoint.isEmpty;
  }

  /** Brings about the state that the first timed action meets. */
  rewind(encoder: GPUCommandEncoder): void {
    this.replay.start.restore(encoder);
    this.#lead(encoder);
    if (this.#checkpoint !== this.replay.start) this.#checkpoint.save(encoder);
  }

  beforePart(encoder: GPUCommandEncoder): void {
    const at = this.#done % this.parts.length;
    if (at === 0) this.#checkpoint.restore(encoder);
    if (at === 0 && this.#done > 0) this.beforeLaterCalls?.(encoder);
    this.parts[at]?.before(encoder);
  }

  part(encoder: GPUCommandEncoder): void {
    this.parts[this.#done++ % this.parts.length]?.timed(encoder);
  }
}
