// Packs the launcher with a script in the place of the binary, installs both without a registry, and runs it.
'use strict';

const assert = require('node:assert/strict');
const { execFileSync, spawn, spawnSync } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { after, before, test } = require('node:test');

const standIn = `#!/bin/sh
case $1 in
wait) trap 'echo rolled back; exit 1' TERM; echo ready; while :; do sleep 0.05; done ;;
die) kill -INT $$ ;;
esac
printf '[%s]' "$@"; cat; echo warning >&2; exit 3
`;

const dir = fs.mkdtempSync(path.join(os.tmpdir(), 'ctx-npm-test-'));
const run = (program, ...args) => execFileSync(program, args, { cwd: dir });
let ctx;

// install returns the command that installing some of the packed files gives.
function install(prefix, wanted) {
  const files = fs.readdirSync(path.join(dir, 'dist/npm')).filter(wanted).map((file) => `./dist/npm/${file}`);
  run('npm', 'install', '--offline', '--silent', '--no-audit', '--prefix', prefix, ...files);
  return path.join(dir, prefix, 'node_modules/.bin/ctx');
}

before(() => {
  fs.mkdirSync(path.join(dir, 'dist/extras'), { recursive: true });
  for (const file of ['README.md', 'dist/extras/NOTICES.txt', 'binary']) {
    fs.writeFileSync(path.join(dir, file), standIn, { mode: 0o755 });
  }
  const pack = path.join(__dirname, 'pack.js');
  run('node', pack, 'launcher', '1.2.3');
  run('node', pack, 'binary', '1.2.3', process.platform, process.arch.replace('x64', 'amd64'), 'binary');
  ctx = install('whole', () => true);
});
after(() => fs.rmSync(dir, { recursive: true }));

test('arguments, streams and the exit code pass through', () => {
  const { stdout, stderr, status } = spawnSync(ctx, ['a b', '$HOME', '', '--help'], { input: 'input', encoding: 'utf8' });
  assert.deepEqual({ stdout, stderr, status }, { stdout: '[a b][$HOME][][--help]input', stderr: 'warning\n', status: 3 });
});

test('a signal reaches the binary, which is waited for', async () => {
  const child = spawn(ctx, ['wait']);
  await once(child.stdout, 'data');
  child.kill('SIGTERM');
  const [[said], [code]] = await Promise.all([once(child.stdout, 'data'), once(child, 'exit')]);
  assert.deepEqual([String(said), code], ['rolled back\n', 1]);
});

test('the signal that ends the binary ends the launcher', () => {
  assert.equal(spawnSync(ctx, ['die']).signal, 'SIGINT');
});

test('a missing binary is named, with the way to get it', () => {
  const { stderr, status } = spawnSync(install('alone', (file) => !file.includes(process.platform)), { encoding: 'utf8' });
  assert.match(stderr, new RegExp(`ctx-${process.platform}-${process.arch} is not installed.*--omit=optional`));
  assert.equal(status, 1);
});
