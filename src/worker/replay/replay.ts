import type { Recording } from '../../protocol/recording.js';
import type { DeviceWatch } from '../guards/device-watch.js';
import type { Storage } from '../outputs/uses.js';
import { type Action, actionsOf, commandsOf, type Upload } from './actions.js';
import { BindGroups } from './bind-groups.js';
import { Checkpoint } from './checkpoint.js';
import { spoiltBy, withoutInputs } from './flow.js';
import { type Call, Objects, record } from './objects.js';
import { type Piece, Uploader } from './uploader.js';

export type Recorder = (encoder: GPUCommandEncoder) => void;

interface Options {
  readonly canvas?: number;
  /** Narrows what is restored before each call, where more is known than the commands tell. */
  readonly isSpoilt?: (index: number) => boolean;
}

/** A recording on a row's device, with the contents that it begins with. */
export class Replay {
  /** Records all the actions. */
  readonly call: Recorder;

  private constructor(
    readonly recording: Recording,
    readonly actions: readonly Action[],
    readonly objects: Objects,
    readonly uploader: Uploader,
    /** What a call spoils, as it is before the first. */
    readonly start: Checkpoint,
    private readonly copies: ReadonlyMap<Upload, Call>,
  ) {
    this.call = this.recorderOf(actions);
  }

  static async load(watch: DeviceWatch, recording: Recording, { canvas, isSpoilt }: Options): Promise<Replay> {
    const groups = await BindGroups.of(recording);
    const { inputs, actions } = withoutInputs(actionsOf(recording, groups));
    const written = new Set(actions.flatMap(({ writes }) => [...writes]));
    const objects = new Objects(watch.device, recording, groups, written, canvas);
    // There is no use in loading the data of objects that were refused.
    await watch.errors.check();

    const uploader = new Uploader(watch, recording);
    const pieces = recording.objects.flatMap((object, index) =>
      ('contents' in object ? (object.contents ?? []) : []).map((piece): [Storage, Piece] => [
        objects.storage(index),
        piece,
      ]),
    );
    await uploader.fill(pieces);
    const filled = new Set<unknown>(pieces.map(([target]) => target));
    for (const input of inputs) {
      await uploader.write(input, objects);
      if (input.kind === 'writeBuffer') filled.add(objects.resolved(input.buffer));
    }
    const uploads = actions.flatMap((action) => (action.kind === 'upload' ? action.upload : []));
    const copies = await uploader.stage(uploads, objects);
    uploader.forget();

    const spoilt = spoiltBy(actions, recording.objects)
      .filter((index) => isSpoilt?.(index) ?? true)
      .map((index) => objects.storage(index));
    const start = new Checkpoint(watch.device, spoilt, new Set(spoilt.filter((each) => !filled.has(each))));
    start.save(watch.stream.encoder);
    return new Replay(recording, actions, objects, uploader, start, copies);
  }

  /** Resolves the references once, so that recording costs the host no more than it cost the program. */
  recorderOf(actions: readonly Action[]): Recorder {
    const calls = [...commandsOf(actions)].flatMap((command) =>
      Array.isArray(command) ? this.objects.callOf(command) : [this.copies.get(command) as Call],
    );
    return (encoder) => record(encoder, calls);
  }
}
