// The visitor where nobody looks: a local browser's page, and Deno's main module.
import { Relay } from './relay.js';

await new Relay(new URL('.', import.meta.url), { show: () => {}, reach: () => {} }).run(crypto.randomUUID());
