// What the rule set misses: other issuers, keys that were cut short, and values that only their name gives away.
export interface Secret {
  kind: string;
  start: number;
  end: number;
}

const SHAPES: Record<string, RegExp> = {
  "private key":
    /-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,6}-----(?:[A-Za-z0-9+/=:,\s\\-]{40,8000}?-----END [A-Z ]{0,40}-----|(?:(?:\s|\\n){1,20}[A-Za-z0-9+/=]{40,8000}){1,200})/g,
  "access token":
    /\b(?:gh[pousr]_|github_pat_|gl(?:pat|rt|dt)-|ctx7sk-|xox[abeprs]-|[sr]k_(?:live|test)_|whsec_|pypi-AgE|ya29\.)[\w-]{20,}|\b(?:npm|hf)_[A-Za-z0-9]{34,}/g,
  "API key": /\bsk-(?:ant-|proj-)[\w-]{20,}|\bsk-[A-Za-z0-9]{32,}|\bAIza[\w-]{35}/g,
  "AWS key id": /\b(?:AKIA|ASIA)[A-Z0-9]{16}\b/g,
  "JSON web token": /\beyJ[\w-]{8,2000}\.eyJ[\w-]{2,8000}\.[\w-]{8,}/g,
};

interface Named {
  /** Ends with the value, or with its closing quote. */
  pattern: RegExp;
  isSecret(value: string): boolean;
}

const PLACEHOLDER =
  /^[$%<{[(~/\\]|^\^?\d+\.\d+\.\d+$|^(.)\1*$|\.\.\.|…|\*\*|xxx|your|example|redacted|placeholder|:\/\/|^(?:password|secret|postgres|changeme|testing)$/i;
const CODE = /[([]|^(?:base|sha|md|argon|utf|aes|pbkdf)-?\d|^[A-Za-z_]\w*(?:\.[A-Za-z_]\w*)+$/i;
const isMixed = (value: string): boolean => /\d/.test(value) && /[a-z]/i.test(value);

const NAMED: Record<string, Named[]> = {
  password: [
    { pattern: /:\/\/[^\s:/@]{0,64}:([^\s/@]{6,128})(?=@)/g, isSecret: () => true },
    {
      pattern: /pass(?:word|wd|phrase)["']? {0,9}(?::=|=>|[:=]) {0,9}["']([^"'\n]{6,128})["']/gi,
      isSecret: () => true,
    },
    { pattern: /PASS(?:WORD|WD|PHRASE)=([^\s"'`]{6,128})/g, isSecret: (value) => !CODE.test(value) },
    {
      pattern: /pass(?:word|wd|phrase)(?: {0,9}[:=] {0,9}| is )["'`]?([^\s"'`,;]{6,127}[^\s"'`,;.])/gi,
      isSecret: (value) => isMixed(value) && !CODE.test(value),
    },
  ],
  "key or token": [
    {
      pattern:
        /(?:secret|token|(?:api|access|private|secret|account)[ _-]?key)["']?(?: {0,9}(?::=|=>|[:=]) {0,9}| is )["'`]?([\w+/=.-]{12,512})(?![\w(])/gi,
      // Words joined by hyphens or underscores name something.
      isSecret: (value) => isMixed(value) && !CODE.test(value) && /[a-z\d]{10}/i.test(value),
    },
    { pattern: /\b(?:Bearer|Authorization: Basic) ([\w+/=.-]{20,4000})/g, isSecret: isMixed },
  ],
};

const NEAR_A_NAME = /(?:pass(?:w|\b(?<=_pass))|pwd|secret|token|api.?key|credential| -[up])(?=(.{10,200}))/gi;

/** Both cases, and digits strewn among the letters: no name is spelled so, and a hash or a UUID has one case. */
function isRandom(word: string): boolean {
  return (
    /[a-z]/.test(word) && /[A-Z]/.test(word) && (word.match(/\d[a-z]/gi)?.length ?? 0) >= Math.max(2, word.length / 12)
  );
}

export function findByShape(text: string): Secret[] {
  const found: Secret[] = [];
  for (const [kind, shape] of Object.entries(SHAPES)) {
    for (const { index, 0: match } of text.matchAll(shape))
      found.push({ kind, start: index, end: index + match.length });
  }
  for (const [kind, forms] of Object.entries(NAMED)) {
    for (const { pattern, isSecret } of forms) {
      for (const { index, 0: match, 1: value = "" } of text.matchAll(pattern)) {
        const start = index + match.lastIndexOf(value);
        if (!PLACEHOLDER.test(value) && isSecret(value)) found.push({ kind, start, end: start + value.length });
      }
    }
  }
  for (const { index, 0: name, 1: after = "" } of text.matchAll(NEAR_A_NAME)) {
    const word = [...after.matchAll(/[A-Za-z\d]{10,}/g)].find(
      ({ 0: value, index: gap }) => gap < 40 && isRandom(value),
    );
    const start = index + name.length + (word?.index ?? 0);
    if (word) found.push({ kind: "password or key", start, end: start + word[0].length });
  }
  return found;
}
