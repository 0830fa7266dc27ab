/** Set by us, by the hosts and by CI services. Each may give a command a terminal at which nobody sits. */
const MARKS = ['CLI_AGENTS_DEPTH', 'CLAUDECODE', 'CODEX_THREAD_ID', 'CODEX_CI', 'GEMINI_CLI', 'CI'];

export const isUnattended = (env: NodeJS.ProcessEnv): boolean => MARKS.some((name) => env[name]);
