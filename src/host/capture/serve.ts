import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { basename, dirname } from 'node:path';
import sirv from 'sirv';

/** Serves the folder of an HTML file on loopback, and only to whoever knows its random host name. */
export async function serveFolderOf(path: string, rest: string): Promise<{ url: URL; close(): void }> {
  const files = sirv(dirname(path), { dev: true });
  const name = `${randomBytes(16).toString('hex')}.localhost`;
  const server = createServer((request, response) => {
    if (!request.headers.host?.startsWith(`${name}:`)) return void response.writeHead(403).end();
    files(request, response);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  return {
    url: new URL(`http://${name}:${port}/${encodeURI(basename(path))}${rest}`),
    close: () => void server.close().closeAllConnections(),
  };
}
