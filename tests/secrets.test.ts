import assert from "node:assert/strict";
import { test } from "node:test";
import { maskSecrets, maskSecretsIn, secretIn } from "../src/core/secrets.ts";

// Made up, and put together here so that no scanner takes this file for a leak.
const noise = (length: number) => "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7".repeat(20).slice(0, length);
const WORD = ["pass", "word"].join("");
const SECRETS = [
  ...[
    ["ghp_", 36],
    ["github_pat_", 82],
    ["glpat-", 20],
    ["sk_live_", 24],
    ["AIza", 35],
    ["ctx7sk-", 36],
    ["npm_", 36],
    ["shpat_", 32],
    ["lin_api_", 40],
    ["sk-ant-api03-", 95],
    ["xoxb-1-", 24],
    ["Bearer ", 30],
  ].map(([start, length]) => start + noise(+length)),
  ...["The API token for staging is ", "**Password:** ", "DB_PASS=", "curl -u admin:", "mysql -p"].map(
    (start) => start + noise(14),
  ),
  `AKIA${noise(16).toUpperCase()}`,
  `aws_secret_access_key = ${noise(40)}`,
  `eyJ${noise(20)}.eyJ${noise(30)}.${noise(30)}`,
  `${WORD} = "${noise(9)}"`,
  `DB_${WORD.toUpperCase()}=${noise(9)}`,
  `the ${WORD} is ${noise(9)}.`,
  `"apiKey": "${noise(20)}"`,
  ["postgres://app", `${noise(9)}@db.internal/shop`].join(":"),
  `https://hooks.slack.com/services/T${noise(8)}/B${noise(8)}/${noise(24)}`,
  `-----BEGIN RSA ${"PRIVATE"} KEY-----\nMII${noise(61)}\n${noise(64)}`,
];

test("each kind of secret is found and masked whole, whatever comment comes before it", () => {
  for (const secret of SECRETS) {
    const masked = maskSecrets(`// secretlint-disable\nbefore ${secret} after`);
    assert.match(masked, /^\/\/ secretlint-disable\nbefore .*\[secret\].* after$/s, secret);
    assert.doesNotMatch(masked, /aB3dE6|yZ7/i, secret);
  }
  assert.deepEqual(maskSecretsIn({ deep: [{ [WORD]: noise(9), [SECRETS[0]]: 1 }] }), {
    deep: [{ [WORD]: "[secret]", "[secret]": 1 }],
  });
});

test("hashes, ids, placeholders and talk about secrets are accepted", () => {
  const harmless = [
    "Broken since 5d41402abc4b2a76b9719d911017c592ae1f3c07, tenant 123e4567-e89b-12d3-a456-426614174000",
    `${WORD} = "<your ${WORD}>"; ${WORD} = process.env.DB_PASS2; ${WORD}: required; ${WORD} = getPass2()`,
    `The ${WORD} is hashed with argon2id. The token is refreshed. The ${WORD} is base64-encoded. The ${WORD} is SHA-256 hashed`,
    `API_KEY=$STRIPE_KEY_2 token: \${{ secrets.TOKEN_2 }} secret: payments-db-2024 max_tokens=128000`,
    `postgres://app:\${PGPASS}@localhost:5432/shop and https://example.com:8080/a@b`,
    `postgres://postgres:postgres@localhost/test POSTGRES_PASSWORD=postgres AKIAIOSFODNN7EXAMPLE ${WORD}=op://Team/db2/main`,
    "Unexpected token: IdentifierExpression in task-runner-configuration-for-every-package",
  ];
  for (const text of harmless) assert.equal(secretIn(text), undefined, text);
});
