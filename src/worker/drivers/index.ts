export { softwareDriverEnvironment } from './environment.js';
