/** The sign-in that its settings select beats any variable, so a key alone would change nothing. */
export const SIGN_IN_HINT =
  'Set a valid GEMINI_API_KEY, or set up Vertex AI, and choose it with /auth in `gemini` (security.auth.selectedType in ~/.gemini/settings.json: "gemini-api-key" or "vertex-ai"). Personal Google accounts are reported to be served no longer.';
