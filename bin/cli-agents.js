#!/usr/bin/env node
// Any Node must be able to parse this file.
if (parseInt(process.versions.node, 10) < 20) {
  console.error(require('./old-node.js'));
  process.exitCode = 1;
} else require('../dist/cli.cjs');
