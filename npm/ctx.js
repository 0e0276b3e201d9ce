#!/usr/bin/env node
// Runs the binary that npm installed for this machine, as if it had been started itself.
'use strict';

const { spawn } = require('node:child_process');
const { name, optionalDependencies } = require('./package.json');

function fail(message) {
  console.error(`ctx: ${message}`);
  process.exit(1);
}

function locate() {
  const platform = `${process.platform}-${process.arch}`;
  const holder = `${name}-${platform}`;
  if (!(holder in optionalDependencies)) {
    fail(`there is no binary for ${platform}. Build one with \`go install\`, as the README says.`);
  }
  try {
    return require.resolve(`${holder}/${process.platform === 'win32' ? 'ctx.exe' : 'ctx'}`);
  } catch {
    fail(`${holder} is not installed. Install ${name} again on this machine, without --omit=optional.`);
  }
}

// A signal must not end this process before ctx has finished or rolled back its edit. Windows sends Ctrl-C
// to both, and there passing it on would kill ctx at once. The handlers come first, so that no signal slips by.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
  process.on(signal, () => process.platform === 'win32' || child.kill(signal));
}

const child = spawn(locate(), process.argv.slice(2), { stdio: 'inherit' });
child.on('error', (error) => fail(`cannot start the binary: ${error.message}`));
child.on('exit', (code, signal) => {
  process.exitCode = code ?? 1;
  if (signal) {
    process.removeAllListeners(signal);
    process.kill(process.pid, signal);
  }
});
