import { Command, Errors } from '@oclif/core';
import { PrimbenchError } from './errors.js';

/** Turns the product's own errors into oclif's: a message on stderr, an exit code, and no stack. */
export abstract class BaseCommand extends Command {
  protected override async catch(error: Error): Promise<unknown> {
    throw error instanceof PrimbenchError ? new Errors.CLIError(error.message, { exit: error.exitCode }) : error;
  }
}
