import { mkdtemp, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Ending } from '../../protocol/ending.js';
import type { OutputsAnswer } from '../../protocol/outputs.js';
import type { Both } from '../../protocol/round.js';
import type { OutputReport, Pictures } from '../../results/generated/comparison.js';

const notCompared = (reason: string): OutputReport => ({
  state: 'not_compared',
  reason,
  same: [],
  reordered: [],
  left_out: [],
  differences: [],
});

/** Holds rows without a check to the output of BASE. */
export class OutputCheck {
  /** It outlasts the command, which only prints its paths. */
  #folder: string | undefined;
  /** A later save replaces a row's pictures. */
  readonly #ids: string[] = [];

  /** It gives nothing for a row that has a check of its own. */
  async run(
    id: string,
    endings: Both<Ending>,
    compare: () => Promise<OutputsAnswer>,
  ): Promise<OutputReport | undefined> {
    const [base, next] = endings.map((ending) => (ending.status === 'measured' ? ending.figures : undefined));
    if (!base || !next || base.verified || next.verified) return undefined;
    if (base.items !== next.items && !base.uncounted && !next.uncounted) return notCompared('The item counts differ.');
    if (base.host_only && next.host_only) return notCompared('The call does no work on the GPU.');
    const answer = await compare();
    if (answer.status !== 'compared') return notCompared(answer.reason);
    const drawn = answer.report.differences.find(({ pictures }) => pictures);
    if (drawn?.pictures) drawn.pictures = await this.#save(id, drawn.pictures);
    return answer.report;
  }

  async #save(id: string, encoded: Pictures): Promise<Pictures> {
    const folder = (this.#folder ??= await mkdtemp(join(tmpdir(), 'primbench-pictures-')));
    const number = this.#ids.indexOf(id) + 1 || this.#ids.push(id);
    const save = async (name: keyof Pictures): Promise<string> => {
      const path = join(folder, `${number}-${name}.png`);
      await writeFile(path, encoded[name], 'base64');
      return path;
    };
    return { base: await save('base'), new: await save('new'), difference: await save('difference') };
  }
}
