// Usage: node play_in_three.mjs THREE_FOLDER BAKES_FOLDER PLAYS_JSON
// Serves the page to headless Chromium on this machine's loopback, and prints what the page sends back.
import { spawn } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';

const [three, bakes, plays] = process.argv.slice(2);
const roots = { three, bakes, test: import.meta.dirname };
const profile = mkdtempSync(join(tmpdir(), 'rigkiln-chromium-'));
let browser;

const server = createServer(async (request, response) => {
    const [, root, ...rest] = new URL(request.url, 'http://localhost').pathname.split('/').map(decodeURIComponent);
    if (request.method === 'POST') {
        process.stdout.write(await text(request));
        response.end();
        browser.kill();
        return;
    }
    try {
        const bytes = root === 'plays' ? plays : readFileSync(join(roots[root], ...rest));
        const type = { js: 'text/javascript', html: 'text/html' }[request.url.split('.').pop()];
        response.writeHead(200, type ? { 'Content-Type': type } : {}).end(bytes);
    } catch {
        response.writeHead(404).end();
    }
});

server.listen(0, '127.0.0.1', () => {
    browser = spawn('chromium', [
        '--headless', '--no-sandbox', '--use-angle=swiftshader', '--enable-unsafe-swiftshader', '--no-first-run',
        '--no-proxy-server', '--disable-background-networking', '--disable-component-update',
        '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1', '--remote-debugging-port=0',
        `--user-data-dir=${profile}`, `http://127.0.0.1:${server.address().port}/test/play_in_three.html`,
    ], { stdio: 'ignore', timeout: 240_000 });
    browser.on('exit', () => {
        server.close();
        server.closeAllConnections();
        rmSync(profile, { recursive: true, force: true, maxRetries: 10 });
    });
});
