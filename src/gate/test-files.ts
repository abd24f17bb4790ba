const TEST_FOLDER = /(?:^|\/)(?:tests?|specs?|__tests__|__snapshots__|__fixtures__|__mocks__|testdata)\//i;
const TEST_NAME =
  /(?:^|[/._-])(?:tests?|spec)\.\w+$|(?:^|\/)test[_-][^/]+\.\w+$|\.snap(?:shot)?$|(?:^|\/)(?:conftest\.py|setupTests\.\w+|(?:jest|vitest)\.setup\.\w+)$/;

/** Tests, and the fixtures and helpers that live with them. */
export function isTestFile(path: string): boolean {
  return !path.startsWith(".agents/") && (TEST_FOLDER.test(path) || TEST_NAME.test(path));
}

export function isProse(path: string): boolean {
  return /\.(?:md|mdx|txt|rst)$/i.test(path);
}
