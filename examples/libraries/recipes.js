// Runs the library's recipes that need another library, each as a program of its own, and checks what their comments say.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';

const page = readFileSync('../../primitives/docs/recipes-apps.md', 'utf8');
const recipes = [...page.matchAll(/^```javascript\n([^]*?)^```/gm)].map(([, code]) => code);
assert.equal(recipes.length, 2);

const { environment } = JSON.parse(execFileSync(process.execPath, ['../../bin/run.js', 'setup', '--json']));

// What a page has. Nothing is drawn, so any object will do for a canvas.
const PAGE = `import assert from 'node:assert/strict';
import { create, globals } from 'webgpu';
Object.assign(globalThis, globals, { self: globalThis, requestAnimationFrame: () => 0 });
Object.defineProperty(globalThis, 'navigator', { value: { gpu: create([]), userAgent: '' } });
const canvas = {};
`;

for (const recipe of recipes) {
  assert.ok(recipe.includes('// =>') && recipe.trimEnd().split('\n').length <= 15);
  const program = recipe
    .replace('@primbench/primitives', '../../dist/primitives/src/index.js')
    .replaceAll(/^(.*); \/\/ => (.*)$/gm, 'assert.deepEqual($1, $2);');
  execFileSync(process.execPath, ['--input-type=module'], {
    input: `${PAGE}${program}process.exit(0);`,
    env: { ...process.env, ...environment },
    stdio: ['pipe', 'inherit', 'inherit'],
  });
}
