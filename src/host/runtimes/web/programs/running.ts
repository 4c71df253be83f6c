import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import type { Readable, Writable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { sleep } from '../../../../base/sleep.js';
import type { Toggles } from '../../node/dawn.js';
import type { Charge } from './keeper.js';
import { newProfile } from './places.js';
import type { Driver, Program } from './program.js';

const KEPT_LINES = 6;

/** A browser or Deno, under a keeper that leaves nothing of it behind. */
export class RunningProgram {
  /** Resolves, once the profile is gone, with the end of a sentence: "exited with code 1". */
  readonly ended: Promise<string>;
  readonly kill: () => void;
  /** Its file descriptors 3 and 4. */
  readonly pipes: readonly [input: Writable, output: Readable];
  /** Browsers chatter, so this is shown only if one does not start. */
  #lastLines: string[] = [];

  constructor(program: Program, path: string, url: string, driver: Driver, toggles: Toggles) {
    const profile = newProfile(path);
    const { piped, ...start } = program.start(url, profile, toggles);
    const charge: Charge = {
      ...start,
      path,
      profile,
      args: [...(driver.args ?? []), ...start.args],
      env: { ...driver.env, ...start.env },
    };
    // Detached, it outlives a signal to the command's group, and on Windows the command's end.
    const keeper = spawn(process.execPath, [fileURLToPath(new URL('keeper.js', import.meta.url))], {
      env: { ...process.env, PRIMBENCH_CHARGE: JSON.stringify(charge) },
      detached: true,
      stdio: ['pipe', 'pipe', 'pipe', 'pipe', 'pipe'],
    });
    const [input, output] = (this.pipes = [keeper.stdio[3] as Writable, keeper.stdio[4] as Readable]);
    for (const pipe of this.pipes) pipe.on('error', () => {});
    output.resume();
    if (piped) input.write(piped);
    createInterface(keeper.stderr).on('line', (line) => {
      if (line.trim() !== '') this.#lastLines = [...this.#lastLines, line].slice(-KEPT_LINES);
    });
    this.ended = text(keeper.stdout).then((how) => {
      for (const pipe of [keeper.stderr, input, output]) pipe.destroy();
      return how || 'was ended';
    });
    this.kill = () => void keeper.stdin.destroy();
  }

  /** Waits for it to arrive at its site. It gives the reason if that does not happen. */
  async outlast(arrival: Promise<void>, secs: number, signal?: AbortSignal): Promise<string | undefined> {
    const over = new AbortController();
    const late = sleep(secs * 1000, AbortSignal.any([over.signal, ...(signal ? [signal] : [])]));
    const how = await Promise.race([arrival, this.ended, late.then(() => `did not load the page in ${secs} s`)]);
    over.abort();
    return how === undefined ? undefined : [`It ${how}.`, ...this.#lastLines].join('\n  ');
  }
}
