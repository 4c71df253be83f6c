import { Chalk, type ChalkInstance } from 'chalk';
import type { Colours } from '../terminal/colours.js';

function chalkFor({ isTTY }: NodeJS.WriteStream): ChalkInstance {
  const { NO_COLOR, CLICOLOR_FORCE, FORCE_COLOR, TERM } = process.env;
  const isForced = [CLICOLOR_FORCE, FORCE_COLOR].some((value) => value && value !== '0');
  return new Chalk({ level: !NO_COLOR && (isForced || (isTTY && TERM !== 'dumb')) ? 1 : 0 });
}

export const colours: Colours = { stdout: chalkFor(process.stdout), stderr: chalkFor(process.stderr) };
