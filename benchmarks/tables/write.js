// node benchmarks/tables/write.js TUNED.json puts the winners of a search into the library's tables.
import { createJiti } from 'jiti';

await createJiti(import.meta.url).import('./main.ts');
