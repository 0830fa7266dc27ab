#!/usr/bin/env node
require('./chunks.js').start();
