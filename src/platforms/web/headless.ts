// The visitor where nobody looks: a local browser's page, and Deno's main module.
import { Link } from './link.js';
import { Relay } from './relay.js';

await new Relay(new Link(new URL('.', import.meta.url))).run({ visitor: crypto.randomUUID() });
