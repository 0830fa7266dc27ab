module.exports = `cli-agents needs Node 20 or later, and ${process.execPath} is ${process.versions.node}: get a newer one from https://nodejs.org.`;
