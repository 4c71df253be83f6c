// Runs its arguments as a command. Windows' Node cannot use the pipes of Linux as its streams, so this gives it Windows' own.
import { spawn } from 'node:child_process';
import { writeSync } from 'node:fs';

// Node looks at it whenever a pipe closes, which would throw.
Object.defineProperty(process, 'stderr', { value: undefined });

const [program, ...args] = process.argv.slice(2);
// Wine would replace such variables as TEMP, so they come in this one.
const env = { ...process.env, ...JSON.parse(process.env.WINDOWS_VARIABLES ?? '{}') };
const child = spawn(program, args, { env, stdio: ['ignore', 'pipe', 'pipe'] });
child.stdout.on('data', (bytes) => writeSync(1, bytes));
child.stderr.on('data', (bytes) => writeSync(2, bytes));
child.on('close', (code) => process.exit(code));
