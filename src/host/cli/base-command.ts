import { Command, Errors } from '@oclif/core';
import { safeLines } from '../../analysis/report/text.js';
import { ClosedPipe, ExitCode, PrimbenchError } from '../../base/errors.js';
import { maskUrls } from '../../base/mask-secrets.js';
import type { Claims } from '../files/claims.js';
import type { Keep } from '../files/displaced.js';
import type { Runtime } from '../runtimes/runtime.js';
import type { RuntimeFlags } from './open-runtime.js';

/** Shows the product's own errors as a message on stderr and an exit code, with no stack. */
export abstract class BaseCommand extends Command {
  #claims: Claims | undefined;
  #runtime: Runtime | undefined;

  protected readonly warnUser = (message: string): void => this.logToStderr(`Warning: ${safeLines(maskUrls(message))}`);

  /** The files that the command writes. They are its own until it ends. */
  protected async claims(): Promise<Claims> {
    return (this.#claims ??= new (await import('../files/claims.js')).Claims(this.warnUser));
  }

  /** What saves a copy of a file that the command replaces. */
  protected async keeper(kind: 'results' | 'tuned'): Promise<Keep> {
    const { keeper } = await import('../files/displaced.js');
    return keeper(this.config.dataDir, kind, (message) => this.logToStderr(safeLines(message)));
  }

  /** The runtime that the flags choose. It is closed when the command ends. */
  protected async runtime(flags: RuntimeFlags): Promise<Runtime> {
    const { openRuntime } = await import('./open-runtime.js');
    return (this.#runtime = await openRuntime(flags, this.config.dataDir, (message) => this.logToStderr(message)));
  }

  protected override async finally(error: Error | undefined): Promise<unknown> {
    const isQuiet = error instanceof ClosedPipe || error instanceof Errors.ExitError;
    await this.#runtime?.close?.(isQuiet ? undefined : error);
    this.#claims?.release();
    return super.finally(error);
  }

  protected override async catch(error: Error): Promise<unknown> {
    if (error instanceof ClosedPipe) return;
    error.message = maskUrls(error.message);
    // After a mistyped flag, oclif would bury its message under the whole help.
    if ('showHelp' in error) error.showHelp = false;
    if ('flags' in error && Array.isArray(error.flags)) await this.#suggestFlag(error, String(error.flags[0]));
    if (!(error instanceof PrimbenchError)) throw error;
    // oclif would wrap the message, and so break the commands and source lines in it.
    this.logToStderr(`${error.exitCode === ExitCode.interrupted ? '' : 'Error: '}${safeLines(error.message)}`);
    throw new Errors.ExitError(error.exitCode);
  }

  async #suggestFlag(error: Error, typed: string): Promise<void> {
    const { likelyMeant } = await import('../../../primitives/src/support/suggest.js');
    const names = Object.entries(this.ctor.flags ?? {}).flatMap(([name, flag]) =>
      flag.type === 'boolean' && flag.allowNo ? [name, `no-${name}`] : [name],
    );
    const meant = likelyMeant(typed.replace(/^-+|=.*/gs, ''), names);
    if (meant) error.message = error.message.replace('\n', `. Did you mean --${meant}?\n`);
  }
}

/** A command that loads plugins into its own process. */
export abstract class PluginHostCommand extends BaseCommand {
  protected override async finally(error: Error | undefined): Promise<void> {
    await super.finally(error);
    // A timer or a socket that a plugin left open must not keep the command from ending.
    if (!error || error instanceof ClosedPipe) setTimeout(() => process.exit(), 200).unref();
  }
}
