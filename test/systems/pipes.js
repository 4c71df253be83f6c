// Runs its arguments as a command. Windows' Node cannot use the pipes of Linux as its streams, so this gives it Windows' own.
import { spawn } from 'node:child_process';
import { writeSync } from 'node:fs';

const [program, ...args] = process.argv.slice(2);
const child = spawn(program, args, { stdio: ['ignore', 'pipe', 'pipe'] });
child.stdout.on('data', (bytes) => writeSync(1, bytes));
child.stderr.on('data', (bytes) => writeSync(2, bytes));
child.on('close', (code) => process.exit(code));
