export { withScratch } from '../../files/scratch.js';
