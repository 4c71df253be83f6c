// primbench against CUB and luma.gl. See README.md beside this file.
import { createJiti } from 'jiti';

await createJiti(import.meta.url).import('./peers/main.ts');
