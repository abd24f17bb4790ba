const SHAPES: readonly RegExp[] = [
  /-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[A-Za-z0-9+/=:,\s\\-]{40,8000}?-----END [A-Z ]{0,20}PRIVATE KEY-----/g,
  /\b(?:gh[pousr]_|github_pat_|glpat-|ctx7sk-|xox[abeprs]-|[sr]k_live_)[\w-]{20,}/g,
  /\bnpm_[A-Za-z0-9]{36}/g,
  /\bsk-(?:ant-|proj-)[\w-]{20,}|\bsk-[A-Za-z0-9]{32,}/g,
  /\b(?:AKIA|ASIA)[A-Z0-9]{16}\b/g,
  /\bAIza[\w-]{35}/g,
  /\beyJ[\w-]{8,2000}\.eyJ[\w-]{8,8000}\.[\w-]{8,}/g,
  /(?<=:\/\/[^\s:/@]{1,64}:)[^\s:/@$]{6,128}(?=@)/g,
];

const SECRET_NAME = /(?:^|_)(?:TOKEN|SECRET|PASSWORD|API_KEY|ACCESS_KEY|PRIVATE_KEY)$/i;
// A shorter value is likely a placeholder such as "test", and masking that would garble ordinary text.
const SHORTEST_VALUE = 12;

let environmentSecrets: string[] | undefined;

export function hasSecretShape(text: string): boolean {
  return SHAPES.some((shape) => text.search(shape) >= 0);
}

/** Hides well-known kinds of key, and the values of secret-looking variables in this environment. */
export function maskSecrets(text: string): string {
  // Nothing shorter is taken for one, and most commands are spared compiling the patterns.
  if (text.length < SHORTEST_VALUE) return text;
  environmentSecrets ??= Object.keys(process.env)
    .filter((name) => SECRET_NAME.test(name))
    .map((name) => process.env[name] ?? "")
    .filter((value) => value.length >= SHORTEST_VALUE);
  return [...environmentSecrets, ...SHAPES].reduce<string>(
    (masked, secret) => masked.replaceAll(secret, "[secret]"),
    text,
  );
}
