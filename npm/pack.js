// Packs one npm package into dist/npm. GoReleaser runs it at the top of the checkout:
//
//   node npm/pack.js launcher VERSION                  the package that users install; it empties dist/npm first
//   node npm/pack.js binary VERSION GOOS GOARCH FILE   the package that holds one binary
'use strict';

const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');

const name = '@ctx/ctx';
const repository = { type: 'git', url: 'git+https://github.com/ctx/ctx.git' };
const out = path.resolve('dist/npm');

// Node's words for Go's.
const systems = { linux: 'linux', darwin: 'darwin', windows: 'win32' };
const processors = { amd64: 'x64', arm64: 'arm64' };

// pack makes a package of a manifest and some files, given by their names in the package.
function pack(manifest, files) {
  const dir = fs.mkdtempSync(path.join(os.tmpdir(), 'ctx-npm-'));
  try {
    fs.writeFileSync(path.join(dir, 'package.json'), JSON.stringify({ ...manifest, repository }, null, 2) + '\n');
    for (const [to, from] of Object.entries(files)) {
      fs.copyFileSync(from, path.join(dir, to));
    }
    fs.mkdirSync(out, { recursive: true });
    execFileSync('npm', ['pack', '--silent', '--pack-destination', out], { cwd: dir, stdio: 'inherit' });
  } finally {
    fs.rmSync(dir, { recursive: true });
  }
}

// The launcher depends on every binary, and npm installs only the one whose os and cpu fit.
function launcher(version) {
  const binaries = Object.values(systems).flatMap((system) => Object.values(processors).map((cpu) => `${name}-${system}-${cpu}`));
  fs.rmSync(out, { recursive: true, force: true });
  pack({
    name,
    version,
    description: 'See enough, edit exactly, prove it: a command line and MCP server for coding agents',
    bin: { ctx: 'ctx.js' },
    engines: { node: '>=18' },
    optionalDependencies: Object.fromEntries(binaries.map((binary) => [binary, version])),
  }, { 'ctx.js': path.join(__dirname, 'ctx.js'), 'README.md': 'README.md' });
}

function binary(version, goos, goarch, file) {
  const [system, cpu] = [systems[goos], processors[goarch]];
  if (!system || !cpu) {
    throw new Error(`the launcher knows no ${goos}/${goarch}: add it to npm/pack.js`);
  }
  pack({
    name: `${name}-${system}-${cpu}`,
    version,
    description: `The binary of ${name} for ${system} on ${cpu}`,
    os: [system],
    cpu: [cpu],
    preferUnplugged: true, // Yarn would leave it in a zip file, where it cannot run
  }, { [system === 'win32' ? 'ctx.exe' : 'ctx']: file, 'NOTICES.txt': 'dist/extras/NOTICES.txt' });
}

const [kind, ...args] = process.argv.slice(2);
const command = { launcher, binary }[kind];
if (command?.length !== args.length) {
  console.error('usage: node npm/pack.js launcher VERSION | binary VERSION GOOS GOARCH FILE');
  process.exit(2);
}
command(...args);
