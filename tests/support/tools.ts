/** How each vendor's model reads src/sum.js. */
export const READ_TOOLS = {
  claude: { name: 'Read', input: { file_path: 'src/sum.js' } },
  codex: {
    name: 'exec',
    namespace: 'functions',
    input: 'text(await tools.exec_command({ cmd: "cat src/sum.js", login: false }))',
  },
  gemini: { name: 'read_file', input: { file_path: 'src/sum.js' } },
};
